#include "datasets/common/number.h"
#include "harness/problems/drawn/drawn.h"
#include "harness/system/words.h"
#include "harness/worker/plugin.h"

enum {
    UNSPECIFIED_QUERIES = 1000,
    MOST_QUERY_BYTES = 1 << 23,
    // Without a largest size from the problem, it is the first at which a case takes so many bytes on average.
    LARGE_CASE_BYTES = 1 << 19,
    LARGEST_SIZE = 1 << 16,
    TRIAL_QUERIES = 16,
    RUNGS = 5,
    RUNG_FACTOR = 4,
};

static void *with_read_input(const Job *job, void *input, GError **error) {
    const Problem *reader = ((const Definition *)job->problem->definition)->reader;
    Workload *read =
        input != NULL ? workload_new(reader, input, job->scale, (Array){.item_size = reader->queries->size}) : NULL;
    if (read != NULL && reader->queries->seeded != NULL) { // a map is shrunk around some of its rows
        reader->queries->seeded(read, &(Random){0}, 1, NULL);
    }
    return drawn_input_read(job->problem->definition, read, error);
}

static void *load(const Job *job, GError **error) {
    Definition *definition = job->problem->definition;
    const char *path = job->name;
    if (definition->reader != NULL) {
        return with_read_input(job, definition->reader->kind->load(job, error), error);
    }
    int64_t size = 0;
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        if (word_to_integer("", path, 1, INT32_MAX, &size, NULL)) {
            return drawn_input_of_size(definition, size, DRAW_EVEN, 0, error);
        }
        set_error(error, "%s: no such file; an input of %s is a size, such as 100, or an input.csv", path,
                  job->problem->name);
        return NULL;
    }
    return drawn_read_input(definition, path, error);
}

static void *generate(const Job *job, uint64_t seed, GError **error) {
    Definition *definition = job->problem->definition;
    return definition->reader != NULL
               ? with_read_input(job, definition->reader->kind->generate(job, seed, error), error)
               : drawn_input_of_size(definition, GPOINTER_TO_INT(job->generated->recipe), DRAW_EVEN, seed, error);
}

static uint64_t input_size(const void *input) {
    return (uint64_t)((const DrawnInput *)input)->size;
}

static const char *describe_input(const void *data) {
    const DrawnInput *input = data;
    return input->read != NULL ? workload_describe(input->read)
                               : textf("drawn at size %s", count_text(input_size(input)));
}

static bool default_queries(Workload *workload, Random *random, size_t count, GError **error) {
    const uint32_t most = drawn_input(workload)->definition->about->most_queries;
    const uint32_t wanted = count > 0 ? (uint32_t)count : UNSPECIFIED_QUERIES;
    const Call call = {.mode = DRAW_EVEN, .seed = random_next(random), .count = most > 0 ? MIN(wanted, most) : wanted};
    return drawn_add_queries(workload, call, (iso_bytes){NULL, 0}, &(int64_t){MOST_QUERY_BYTES}, error);
}

static bool redraw(const Problem *problem, const char *library, Arena *arena, Arguments *arguments, GError **error) {
    // A variant gets the arguments as its own plug-in lays them out, which may change between two revisions.
    Stage *stage = &((Definition *)problem->definition)->variants_stage;
    return stage_load(stage, problem, library, error) && stage_redraw(stage, arena, arguments, error);
}

static void serve(const Problem *problem, const Block *blocks, GByteArray *reply) {
    Stage *stage = &((Definition *)problem->definition)->stage;
    if (stage->code.name != NULL || stage_load(stage, problem, NULL, NULL)) {
        stage_serve(stage, blocks, reply);
    }
}

Definition *definition_new(const char *name, const char *library, bool is_here) {
    Definition *definition = keep(g_new0(Definition, 1));
    definition->about = &definition->description.code;
    definition->source = library != NULL ? library : "isobench";
    definition->is_here = is_here || library == NULL;
    definition->kind = (InputKind){.size_unit = "unit",
                                   .file = "input.csv",
                                   .load = load,
                                   .generate = generate,
                                   .release = drawn_input_free,
                                   .size = input_size,
                                   .describe = describe_input,
                                   .write = drawn_write_input,
                                   .sketch = drawn_sketch_input,
                                   .pack = drawn_pack,
                                   .unpack = stage_unpack};
    static const QueryKind records = {sizeof(Extent), .seeded = default_queries, .read = drawn_read_queries,
                                      .write = drawn_write_queries, .describe = drawn_describe_query};
    static const iso_variant *const no_variants[] = {NULL};
    definition->problem = (Problem){.name = name,
                                    .kind = &definition->kind,
                                    .queries = &records,
                                    .calls = {.redraw = redraw, .serve = serve},
                                    .answers = drawn_answers,
                                    .cases = &drawn_cases,
                                    .suite = definition->suite,
                                    .contracts = plain_contracts,
                                    .variants = no_variants,
                                    .library = library,
                                    .definition = definition};
    if (library == NULL) {
        GPtrArray *variants = keep(entries_variants(isobench_registry, name));
        list_add(variants, NULL);
        definition->problem.variants = (const iso_variant *const *)variants->pdata;
    }
    return definition;
}

// A few cases of this size, as their choices without the size itself, and the bytes that one takes.
static GBytes *try_size(Definition *definition, int64_t size, size_t *bytes, GError **error) {
    DrawnInput *input = drawn_input_of_size(definition, size, DRAW_EVEN, 0, error);
    if (input == NULL) {
        return NULL;
    }
    g_autoptr(Workload) workload = workload_new(&definition->problem, input, 1, ARRAY_OF(Extent));
    const Call call = {.mode = DRAW_EVEN, .count = TRIAL_QUERIES};
    int64_t room = LARGE_CASE_BYTES;
    if (!drawn_add_queries(workload, call, (iso_bytes){NULL, 0}, &room, error)) {
        return NULL;
    }
    *bytes = input->used + (size_t)(LARGE_CASE_BYTES - room) / workload->queries.count;
    iso_bytes drawn = bytes_of_array(input->record);
    choice_take(&drawn, &(Choice){0});
    return g_bytes_new(drawn.data, drawn.size);
}

// That is 1 if the generator pays no heed to the size.
static bool find_largest_size(Definition *definition, GError **error) {
    size_t bytes = 0;
    g_autoptr(GBytes) smallest = try_size(definition, 1, &bytes, error);
    bool heeded = false;
    int64_t size = 1;
    while (smallest != NULL && size < LARGEST_SIZE && bytes < LARGE_CASE_BYTES) {
        size *= 2;
        g_autoptr(GBytes) drawn = try_size(definition, size, &bytes, error);
        if (drawn == NULL) {
            return false;
        }
        heeded = heeded || !g_bytes_equal(drawn, smallest);
    }
    definition->description.code.largest_size = heeded ? size : 1;
    return smallest != NULL;
}

static void build_ladder(Definition *definition) {
    int32_t sizes[RUNGS] = {(int32_t)MIN(definition->about->largest_size, INT32_MAX)};
    size_t count = 1;
    for (; count < RUNGS && sizes[count - 1] >= RUNG_FACTOR * RUNG_FACTOR; count++) {
        sizes[count] = sizes[count - 1] / RUNG_FACTOR;
    }
    for (size_t i = 0; i < count; i++) {
        const int32_t size = sizes[count - 1 - i];
        definition->suite[i] = (SuiteInput){.name = textf("size-%d", size),
                                            .series = "drawn",
                                            .efforts = USUAL_EFFORTS | (i == count / 2 ? EFFORT_QUICK : 0),
                                            .scale = 1,
                                            .recipe = GINT_TO_POINTER(size)};
    }
}

static bool list_samples(Definition *definition, GError **error) {
    for (size_t i = 0; definition->description.samples[i].style != NULL; i++) {
        const iso_sample *sample = &definition->description.samples[i];
        size_t style = 0;
        if (!word_to_choice("style", sample->style, room_style_names, &style, error)) {
            g_prefix_error(error, "%s: a sample of %s: ", definition->source, definition->problem.name);
            return false;
        }
        definition->rooms[i] = (RoomRecipe){(RoomStyle)style, sample->width, sample->height};
        definition->suite[i] = (SuiteInput){.name = textf("%s-%dx%d", sample->style, sample->width, sample->height),
                                            .series = sample->style,
                                            .efforts = EFFORT_FULL | (sample->usual ? EFFORT_NORMAL : 0) |
                                                       (sample->quick ? EFFORT_QUICK : 0),
                                            .scale = 1,
                                            .left_out = sample->left_out,
                                            .recipe = &definition->rooms[i]};
    }
    return true;
}

static bool adopt_reader(Definition *definition, GError **error) {
    const Problem *reader = definition->reader;
    definition->kind.size_unit = reader->kind->size_unit;
    definition->kind.scaled = reader->kind->scaled;
    definition->kind.expand_path = reader->kind->expand_path;
    definition->kind.file = reader->kind->file;
    definition->kind.flags = reader->kind->flags;
    if (definition->about->reads == ISO_READS_ROOM && definition->description.samples[0].style != NULL) {
        return list_samples(definition, error);
    }
    for (size_t i = 0; i < MOST_SAMPLES && reader->suite[i].name != NULL; i++) {
        definition->suite[i] = reader->suite[i];
        definition->suite[i].studied = false;
        definition->suite[i].left_out = NULL;
    }
    return true;
}

bool definition_complete(Definition *definition, GError **error) {
    Response response;
    g_autoptr(GByteArray) reply =
        definition_call(definition, &(Block){&(Call){.kind = CALL_DESCRIBE}, sizeof(Call)}, 1, &response, error);
    if (reply == NULL) {
        return false;
    }
    Description *description = memcpy(&definition->description, reply->data, sizeof *description);
    g_autoptr(GPtrArray) texts = description_texts(description);
    const char *next = (const char *)reply->data + sizeof *description;
    for (guint i = 0; i < texts->len; i++) {
        const char **text = texts->pdata[i];
        if (*text != NULL) {
            *text = keep_copy(next);
            next += strlen(next) + 1;
        }
    }
    const iso_problem *about = definition->about;
    Problem *problem = &definition->problem;
    problem->summary = about->summary != NULL ? about->summary : "a problem of your own";
    const bool counts_bytes = about->judge == NULL && about->element == ISO_BYTES;
    problem->answers.error_unit = about->unit != NULL ? about->unit : counts_bytes ? "bytes" : "units";
    for (size_t i = 0, deputies = 0; description->contracts[i].name != NULL; i++) {
        const iso_contract *own = &description->contracts[i];
        definition->contracts[i] = (Contract){own->name, own->reference != NULL ? own->reference : FIRST_CLAIMANT,
                                              own->summary != NULL ? own->summary : ""};
        problem->contracts = definition->contracts;
        if (own->deputy != NULL) {
            definition->deputies[deputies++] = own->deputy;
        }
    }
    problem->deputies = definition->deputies;
    if (about->classic[0] != NULL && about->classic[1] != NULL) {
        memcpy(problem->classic, about->classic, sizeof about->classic);
    }
    problem->answers.tolerance = about->tolerance;
    problem->answers.quality_name = about->quality_name;
    problem->answers.quality = about->quality != NULL ? drawn_answers.quality : NULL;
    problem->answers.mark = about->paint != NULL || about->reads == ISO_READS_ROOM ? drawn_answers.mark : NULL;
    definition->reader = reader_problem(about->reads);
    if (definition->reader != NULL) {
        return adopt_reader(definition, error);
    }
    if (about->largest_size <= 0 && !find_largest_size(definition, error)) {
        return false;
    }
    build_ladder(definition);
    return true;
}
