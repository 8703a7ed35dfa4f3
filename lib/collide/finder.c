#include "collide/finder.h"

#include "base/parallel.h"
#include "math/order.h"

const char *const query_names[] = {"first", "all", "distance", "time", NULL};

/* Work is counted in pairs of solids. Threads are not worth starting for less than this. */
enum { BATCH = 8192, MESH_WORK = 64, THREAD_WORK = 512, MOST_TASKS = 256 };

struct run {
	struct finder *finder;
	struct roster *roster;
	finding_visitor *visit;
	void *context;
	struct error *err;
	size_t per_task;
};

static int
by_ids(const void *first, const void *second)
{
	const struct memo *a = first, *b = second;

	return order_then(ORDER(a->ids[0], b->ids[0]), ORDER(a->ids[1], b->ids[1]));
}

static bool
is_worth_a_memo(const struct finder *finder, const struct finding *finding)
{
	return finder->query != QUERY_TIME && !finder->lists &&
	       (finding->a->has_mesh || finding->b->has_mesh);
}

static const struct memo *
recall(const struct finder *finder, const struct finding *finding)
{
	const struct memo key = {.ids = {finding->a->id, finding->b->id}};

	return is_worth_a_memo(finder, finding) && finder->memos[1].count > 0
	               ? bsearch(&key, finder->memos[1].items, finder->memos[1].count, sizeof key,
	                         by_ids)
	               : NULL;
}

static void
meet_some(void *context, size_t task, int worker)
{
	const struct run *run = context;

	(void)worker;
	for (size_t i = task * run->per_task;
	     i < (task + 1) * run->per_task && i < run->finder->batch.count; i++)
		finding_answer(&run->finder->batch.items[i], run->roster->now.parts.items,
		               recall(run->finder, &run->finder->batch.items[i]));
}

static void
prepare_one(void *context, size_t index, int worker)
{
	struct shell *shell = ((struct shell **)context)[index];
	struct error err = {0};

	(void)worker;
	if (shell->is_wanted)
		shell_prepare(shell, &err);
}

/* Only the hierarchies that some pair needs are built or refitted. */
static bool
prepare_shells(const struct run *run)
{
	struct shell **shells = run->roster->shells.items;
	struct finder_counts *counts = &run->finder->counts;
	size_t wanted = 0;

	for (size_t i = 0; i < run->roster->shells.count; i++) {
		shells[i]->is_wanted &= shells[i]->state != SHELL_READY;
		wanted += shells[i]->is_wanted;
		*(shells[i]->state == SHELL_UNBUILT ? &counts->builds : &counts->refits) +=
			shells[i]->is_wanted;
	}
	if (wanted > 1)
		parallel_for(run->finder->threads, run->roster->shells.count, prepare_one, shells);

	/* Any that failed there fails again here, where the error can be kept. */
	for (size_t i = 0; i < run->roster->shells.count && wanted > 0; i++) {
		if (shells[i]->is_wanted && !shell_prepare(shells[i], run->err))
			return false;
		shells[i]->is_wanted = false;
	}
	return true;
}

static bool
is_reported(const struct finder *finder, double value)
{
	switch (finder->query) {
	case QUERY_DISTANCE:
		return value <= finder->within && isfinite(value);
	case QUERY_TIME:
		return value <= 1;
	default:
		return value > 0;
	}
}

static bool
hand_over(const struct run *run, const struct finding *finding)
{
	struct finder *finder = run->finder;
	const struct meeting *meeting = &finding->meeting;
	const struct memo memo = {{finding->a->id, finding->b->id},
	                          meeting->value,
	                          {finding->parts[0], finding->parts[1]},
	                          {meeting->witness[0], meeting->witness[1]}};

	finder->counts.pairs++;
	finder->counts.volume_tests += meeting->volume_tests;
	finder->counts.triangle_tests += meeting->triangle_tests;
	if (meeting->has_failed)
		return error_set(run->err, "out of memory for \"%.60s\" and \"%.60s\" in frame %ld",
		                 finding->a->owner->name, finding->b->owner->name,
		                 run->roster->frame);
	return (!is_worth_a_memo(finder, finding) ||
	        list_push(&finder->memos[0], memo, run->err)) &&
	       (!is_reported(finder, meeting->value) ||
	        run->visit(run->context, finding, run->err));
}

static bool
run_batch(struct run *run)
{
	struct finder *finder = run->finder;
	const size_t count = finder->batch.count;
	size_t work = 0;

	if (!prepare_shells(run))
		return false;
	for (size_t i = 0; i < count; i++)
		work += finder->batch.items[i].a->has_mesh || finder->batch.items[i].b->has_mesh
		                ? MESH_WORK
		                : 1;
	run->per_task = count / MOST_TASKS + 1;
	parallel_for(work < THREAD_WORK ? 1 : finder->threads,
	             (count + run->per_task - 1) / run->per_task, meet_some, run);
	for (size_t i = 0; i < count; i++) {
		if (!error_failed(run->err))
			hand_over(run, &finder->batch.items[i]);
		list_free(&finder->batch.items[i].meeting.touches);
	}
	finder->batch.count = 0;
	return !error_failed(run->err);
}

static void
want_shells(const struct roster *roster, const struct object *object)
{
	for (size_t i = 0; object->has_mesh && i < object->count; i++)
		if (roster->now.parts.items[object->first + i].shell)
			roster->now.parts.items[object->first + i].shell->is_wanted = true;
}

static bool
offer(struct run *run, size_t first, size_t second)
{
	struct finder *finder = run->finder;
	const struct object *a = &run->roster->now.objects.items[first],
			    *b = &run->roster->now.objects.items[second];

	if (a == b ? !finder->self || a->group != GROUP_CHOSEN
	           : run->roster->params.against_count > 0 && a->group == b->group)
		return true;

	const double blank = finder->query == QUERY_DISTANCE ? nextafter(finder->within, INFINITY)
	                     : finder->query == QUERY_TIME   ? INFINITY
	                                                     : 0;
	const struct finding finding = {
		a, b, .meeting = {finder->query, finder->level, finder->lists, .value = blank}};

	want_shells(run->roster, a);
	want_shells(run->roster, b);
	return list_push(&finder->batch, finding, run->err) &&
	       (finder->batch.count < BATCH || run_batch(run));
}

static bool
offer_all(struct run *run)
{
	const size_t count = run->roster->now.objects.count;

	for (size_t a = 0; a < count; a++)
		for (size_t b = a; b < count; b++)
			if (!offer(run, a, b))
				return false;
	return true;
}

static bool
offer_near(struct run *run, double margin)
{
	struct finder *finder = run->finder;
	const struct broad *broad = &finder->broad;
	const size_t count = run->roster->now.objects.count;

	if (!list_reserve(&finder->items, count, run->err))
		return false;
	for (size_t i = 0; i < count; i++) {
		const struct object *object = &run->roster->now.objects.items[i];
		const double room = margin / 2 + finding_slack(&object->box);

		finder->items.items[i] = (struct broad_item){bounds_widen(object->box, room),
		                                             object->group == GROUP_AGAINST};
	}
	if (!broad_find(&finder->broad, finder->items.items, count, run->err))
		return false;
	for (size_t a = 0, next = 0; a < count; a++) {
		if (finder->self && !offer(run, a, a))
			return false;
		for (; next < broad->pairs.count && broad->pairs.items[next].a == a; next++)
			if (!offer(run, a, broad->pairs.items[next].b))
				return false;
	}
	return true;
}

bool
finder_run(struct finder *finder, struct roster *roster, finding_visitor *visit, void *context,
           struct error *err)
{
	struct run run = {finder, roster, visit, context, err, 1};
	const double margin = finder->query == QUERY_DISTANCE ? finder->within : 0;
	const memos spare = finder->memos[1];

	finder->memos[1] = finder->memos[0];
	finder->memos[0] = spare;
	finder->memos[0].count = 0;
	finder->counts = (struct finder_counts){0};
	return (isfinite(margin) ? offer_near(&run, margin) : offer_all(&run)) && run_batch(&run);
}

void
finder_free(struct finder *finder)
{
	broad_free(&finder->broad);
	list_free(&finder->items);
	list_free(&finder->batch);
	list_free(&finder->memos[0]);
	list_free(&finder->memos[1]);
}
