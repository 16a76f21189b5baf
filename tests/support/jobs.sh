#!/usr/bin/env bash
# For runners to source: runs jobs side by side, and adds up what they find.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
chmod 1777 "$scratch"
touch "$scratch/counts"

# count passed|failed|skipped NUMBER
count() {
	echo "$1 ${2:-0}" >>"$scratch/counts"
}

# fail NAME, with the details on stdin. One write keeps them apart from other jobs'.
fail() {
	count failed 1
	printf '%s\n' "$(echo "FAIL $1" && head -n 50 | cut -c 1-300 | sed 's/^/    /')"
}

# side_by_side FUNCTION ITEM... calls it on each item, with a job for each core. The job that
# makes an item's folder has claimed it.
side_by_side() {
	local claims core item workers=()
	claims=$(mktemp -d -p "$scratch")
	for ((core = ${TEST_JOBS:-$(nproc)}; core > 0; core--)); do
		{
			trap exit INT
			for ((item = 2; item <= $#; item++)); do
				[[ -d $claims/$item ]] || ! mkdir "$claims/$item" 2>/dev/null || "$1" "${!item}"
			done
		} &
		workers+=($!)
	done
	wait "${workers[@]}"
}

# Prints the last line, and fails unless something passed and nothing failed.
summarize() {
	local kind number
	local -A total=([passed]=0 [failed]=0 [skipped]=0)
	while read -r kind number; do
		total[$kind]=$((total[$kind] + number))
	done <"$scratch/counts"
	echo "${total[passed]} passed, ${total[failed]} failed, ${total[skipped]} skipped"
	((total[failed] == 0 && total[passed] > 0))
}
