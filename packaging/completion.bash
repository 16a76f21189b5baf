#!/usr/bin/env bash
# Completes flamekit's commands. The options come from --help, so they cannot fall behind.

_flamekit() {
	local command=$1 word=$2 previous=$3 choices
	case $previous in
	--colors | --color)
		choices='hot mem io wakeup chain java js perl rust python hotcold
			red green blue aqua yellow purple orange'
		;;
	--bgcolors | --bgcolor) choices='yellow blue green grey' ;;
	--mode) choices='cpu offcpu offwake hotcold memory leaks peak faults kmem calls latency event' ;;
	--backend) choices='builtin perf bpftrace stap' ;;
	--runtime) choices='java node python' ;;
	--call-graph) choices='fp dwarf lbr' ;;
	--format | --input-format)
		# The complaint about an unknown name lists the known ones.
		choices=$("$command" "$previous" '?' 2>&1 </dev/null | sed -n 's/.* is not one of //p' | tr -d ,)
		;;
	--by) choices='self total change' ;;
	--report) choices='text markdown json' ;;
	--sort) choices='name width' ;;
	--truncate) choices='right left smart' ;;
	*)
		[[ $word == -* ]] || return
		choices=$("$command" --help 2>/dev/null | grep -oE '^  -([^ ]| [^ ])*' | grep -oE -- '--[a-z-]+')
		;;
	esac
	mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _flamekit collapse-{perf,bpftrace,stap,generic} record \
	{flamegraph,difffolded}{,.pl} stackcollapse{,-perf,-bpftrace,-stap,-recursive}.pl
