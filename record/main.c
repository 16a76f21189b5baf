#include <signal.h>
#include <unistd.h>

#include "common/io/output.h"
#include "record/cutters/live.h"
#include "record/cutters/periods.h"
#include "record/options.h"
#include "record/session/advice.h"
#include "record/session/backends.h"
#include "record/session/check.h"
#include "record/session/dry-run.h"
#include "record/session/result.h"
#include "record/session/session.h"
#include "record/sources/backend.h"
#include "record/sources/runtimes/map-cleanup.h"
#include "record/sources/runtimes/runtime.h"
#include "record/system/repeated-input.h"
#include "record/system/series.h"
#include "record/system/terminal.h"

static bool check(struct error *error)
{
	struct output out = OUTPUT_STDOUT;
	bool able = check_report(&out.pending);

	return output_close(&out, error) && (able || error_set(error, "no mode works here"));
}

static bool show(const struct plan *plan, struct error *error)
{
	struct output out = OUTPUT_STDOUT;

	dry_run_show(plan, &out.pending);
	return output_close(&out, error);
}

static bool record_periods(struct outcome *outcome, struct plan *plan, struct view *view,
			   struct error *error)
{
	struct periods *periods = periods_open(plan, error);

	view->profile->wants = PERIODS_WANT;
	if (!periods)
		return false;

	bool ok = session_run(outcome, plan, view, error) &&
		  plan->backend->read(plan, outcome, view, error);

	return periods_close(periods, ok ? error : &ERROR_INIT) && ok;
}

static bool record_once(struct outcome *outcome, struct plan *plan, struct view *view,
			struct error *error)
{
	struct live *live = NULL;
	bool ok;

	if (plan->options->live && !(live = live_open(plan, error)))
		return false;
	/* perf gives up if one of the target's children exits while it attaches. */
	while (!(ok = session_run(outcome, plan, view, error)) && outcome->failed_to_start &&
	       target_prune(plan->target)) {
		outcome_release(outcome);
		plan_renew(plan);
	}
	live_close(live);
	terminal_release_output();
	return ok && result_write(plan, outcome, view, error);
}

static bool carry_out(struct plan *plan, struct error *error)
{
	const struct target *target = plan->target;
	struct cleanup_process cleanup = { 0 };
	struct outcome outcome = { .capture = -1 };
	bool ok;

	/* A capture that is kept needs the maps for its names. */
	if (runtime_writes_maps(target) &&
	    !map_cleanup_start(&cleanup, target->launch.pid, plan->options->keep, error))
		return false;
	if (!plan->options->was_advised)
		advice_before(plan);

	struct profile *profile = result_new_profile(plan->options);
	struct view *view = &(struct view){ .profile = profile };

	ok = (plan->options->every ? record_periods : record_once)(&outcome, plan, view, error);
	if (outcome.mishap.text[0]) {
		if (!ok)
			error_print(error);
		*error = outcome.mishap;
		ok = false;
	}
	outcome_release(&outcome);
	view_release(view);
	profile_free(profile);
	cleanup_process_end(&cleanup);
	return ok;
}

static const struct backend *choose_backend(const struct record_options *options,
					    struct error *error)
{
	const struct backend *backend = backend_choose(options, error);

	/* A dry run of a given back end may be meant for another machine. */
	if (backend || !options->dry_run || !options->backend)
		return backend;
	error_print(error);
	return options->backend;
}

static bool record(const struct record_options *options, struct error *error)
{
	struct probe_points points = { 0 };
	struct target target;
	bool ok = target_open(&target, options, error);
	const struct backend *backend = ok ? runtime_prepare(&target, options) : NULL;

	ok = ok && (!options->live || options->dry_run || terminal_hold_output(error)) &&
	     target_launch(&target, options, error) &&
	     (backend || ((backend = choose_backend(options, error)) &&
			  probe_points_find(&points, options, &target, error))) &&
	     (options->dry_run || result_can_be_written(options, error));
	if (ok) {
		struct plan plan = plan_make(options, backend, &target, &points);

		ok = options->dry_run ? show(&plan, error) : carry_out(&plan, error);
		plan_release(&plan);
	}
	terminal_release_output();
	probe_points_release(&points);
	target_release(&target);
	return ok;
}

static bool record_run(const struct record_options *options, struct repeated_input *input,
		       struct error *error)
{
	if (!repeated_input_begin(input, error))
		return false;

	bool ok = record(options, error);

	return repeated_input_end(input, error) && ok;
}

/* Stops at the first run that fails. A dry run shows the first. */
static bool repeat(struct record_options options, struct error *error)
{
	struct destination file = options.outputs.items[0];
	const char *folder = file.path;
	struct repeated_input input;
	struct buffer path = { 0 };

	file.path = series_path(&path, folder, options.dry_run ? 1 : SERIES_DRAFT);
	options.outputs.items = &file;

	bool ok = repeated_input_open(&input, error) &&
		  (options.dry_run ? record(&options, error) : series_begin(folder, error));

	for (unsigned run = 1; ok && !options.dry_run && run <= options.repeat; run++) {
		options.was_advised = run > 1;
		ok = record_run(&options, &input, error) &&
		     series_keep(folder, file.path, run, error);
		if (!ok) {
			unlink(file.path);
			error_set(error, "run %u of %u is not kept: %s", run, options.repeat,
				  error->text);
		}
	}
	repeated_input_close(&input);
	buffer_release(&path);
	return ok;
}

int main(int argc, char **argv)
{
	struct record_options options = record_options_read(argc, argv);
	struct error error = ERROR_INIT;
	bool ok;

	signal(SIGCHLD, SIG_DFL); /* If it were ignored, no exit status would reach us. */
	if (options.check)
		ok = check(&error);
	else
		ok = options.repeat ? repeat(options, &error) : record(&options, &error);
	if (!ok)
		error_print(&error);
	record_options_release(&options);
	return ok ? 0 : 1;
}
