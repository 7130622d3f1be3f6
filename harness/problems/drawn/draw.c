#include "harness/problems/drawn/stage.h"
#include "harness/problems/values.h"

#include <stdlib.h>

enum {
    // Past so many, missing values are random, or a generator that draws until it likes a value would never end.
    MOST_PLAIN_FILLINGS = 1000,
    MOST_VALUES = 1 << 28,
    WALKABLE_GUESSES = 1000,
};

G_GNUC_PRINTF(3, 4) static void complain(Drawer *drawer, bool of_generator, const char *format, ...) {
    if (drawer->complaint.text[0] == '\0' && (of_generator || drawer->mode == DRAW_EXACT)) {
        va_list arguments;
        va_start(arguments, format);
        g_vsnprintf(drawer->complaint.text, sizeof drawer->complaint.text, format, arguments);
        va_end(arguments);
        drawer->complaint.of_generator = of_generator;
    }
}

// All that is drawn under one name.
typedef struct Named {
    char name[LONGEST_CHOICE_NAME + 1];
    size_t name_length;
    ChoiceKind kind;
    Habit habit;
    GByteArray *made;
    guint drop_from, drop_end; // of those bytes
    Choice given;              // has no values if there is none
    GByteArray *parsed;        // holds the values of `given`, if that was text
} Named;

static Choice made_of(const Named *named) {
    return (Choice){named->name, named->name_length, named->kind,
                    named->kind == CHOICE_BYTE ? named->made->len : named->made->len / sizeof(int64_t),
                    named->made->data};
}

// A field holds what was typed and then the one number that a spreadsheet may have meant by that, both terminated.
static void interpret(Drawer *drawer, Named *named) {
    const ChoiceKind kind = named->kind;
    const char *typed = (const char *)named->given.values;
    const char *number = typed + strlen(typed) + 1;
    if (!choice_parse(kind, typed, g_byte_array_set_size(named->parsed, 0)) &&
        (kind == CHOICE_BYTE || *number == '\0' ||
         !choice_parse(kind, number, g_byte_array_set_size(named->parsed, 0)))) {
        const char *wanted = kind == CHOICE_BYTE   ? "bytes in hexadecimal"
                             : kind == CHOICE_RECT ? "left:top:right:bottom"
                             : kind == CHOICE_REAL ? "a number"
                                                   : "a whole number";
        complain(drawer, false, "%s: \"%.40s\" is not %s", named->name, typed, wanted);
    }
    named->given = (Choice){.kind = kind, named->parsed->len / choice_value_size(kind), named->parsed->data};
}

static Named *add_name(Drawer *drawer, const char *name, ChoiceKind kind) {
    if (drawer->name_count == drawer->names->len) {
        const Named fresh = {.made = g_byte_array_new(), .parsed = g_byte_array_new()};
        list_add(drawer->names, g_memdup2(&fresh, sizeof fresh));
    }
    Named *named = drawer->names->pdata[drawer->name_count++];
    if (*name == '\0' || strcmp(named->name, name) != 0) {
        static const char letters[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_";
        if (*name == '\0' || name[strspn(name, letters)] != '\0' || strlen(name) > LONGEST_CHOICE_NAME) {
            complain(drawer, true, "draws \"%.70s\", but a name is 1 to 60 letters, digits and underscores", name);
        }
        g_strlcpy(named->name, *name != '\0' ? name : "_", sizeof named->name);
        named->name_length = strlen(named->name);
    }
    named->kind = kind;
    named->habit = drawer->mode == DRAW_HARD ? random_habit(&drawer->random) : HABIT_EVEN;
    g_byte_array_set_size(named->made, 0);
    named->drop_from = named->drop_end = 0;
    iso_bytes rest = drawer->unseen;
    if (choice_take(&rest, &named->given) && choice_is_named(&named->given, name)) {
        drawer->unseen = rest;
    } else {
        named->given = choices_find(drawer->given, name);
    }
    if (named->given.kind == CHOICE_TEXT) {
        interpret(drawer, named);
    }
    named->given = named->given.kind == kind ? named->given : (Choice){.kind = CHOICE_END};
    return named;
}

static Named *find_name(const Drawer *drawer, const Choice *wanted) {
    for (guint i = drawer->name_count; i-- > 0;) {
        Named *named = drawer->names->pdata[i];
        if (named->name_length == wanted->name_length && choice_is_named(wanted, named->name)) {
            return named;
        }
    }
    return NULL;
}

// Before a value of the name that begins each turn.
static void begin_turn(const Drawer *drawer, size_t turn) {
    for (guint i = 0; i < drawer->name_count; i++) {
        Named *named = drawer->names->pdata[i];
        named->drop_from = turn == drawer->dropped->first ? named->made->len : named->drop_from;
        named->drop_end = turn == drawer->dropped->first + drawer->dropped->count ? named->made->len : named->drop_end;
    }
}

// Begins a draw of `count` values. Copies those that the given set has, and sets *known to how many that is.
static Named *take_given(Drawer *drawer, const char *name, ChoiceKind kind, void *values, size_t count, size_t *known) {
    Named *named = find_name(drawer, &(Choice){name, strlen(name), .count = 0});
    if (named != NULL && named->kind != kind) {
        complain(drawer, true, "draws two kinds of value under the name %s", name);
    }
    named = named != NULL && named->kind == kind ? named : add_name(drawer, name, kind);
    const size_t first = made_of(named).count;
    if (count > MOST_VALUES - first) {
        g_printerr("it draws more than %d values of %s\n", MOST_VALUES, name);
        abort();
    }
    if (drawer->dropped != NULL && strcmp(name, drawer->dropped->name) == 0) {
        begin_turn(drawer, first);
    }
    *known = MIN(count, named->given.count - MIN(named->given.count, first));
    if (*known > 0) {
        memcpy(values, named->given.values + named->made->len, *known * choice_value_size(kind));
    }
    if (*known < count && drawer->mode == DRAW_EXACT) {
        complain(drawer, false, first + *known == 0 ? "%s is missing" : "%s has too few values", name);
    }
    return named;
}

static bool invents(Drawer *drawer) {
    return drawer->mode == DRAW_HARD || drawer->mode == DRAW_EVEN || ++drawer->filled_in > MOST_PLAIN_FILLINGS;
}

// Gives a value of eight bytes that was drawn before, under its own name or another, if its habit has it so.
static bool repeats(Drawer *drawer, const Named *named, void *value) {
    Random *random = &drawer->random;
    const Habit habit = named->habit;
    const Named *source = named;
    if (habit == HABIT_MIXED || habit == HABIT_REPEATS) {
        const Named *other = drawer->names->pdata[random_below(random, drawer->name_count)];
        source = named->made->len == 0 || random_chance(random, 0.25) ? other : source;
    }
    const uint32_t count = source->kind == named->kind ? (uint32_t)made_of(source).count : 0;
    const double chance = habit == HABIT_SAME ? 1 : habit == HABIT_REPEATS ? 0.7 : habit == HABIT_MIXED ? 0.1 : 0;
    if (count == 0 || chance == 0 || !random_chance(random, chance)) {
        return false;
    }
    memcpy(value, source->made->data + random_below(random, count) * sizeof(int64_t), sizeof(int64_t));
    return true;
}

// A value in range stands in the bytes as itself, so that a search can plant one that it has seen compared.
static int64_t raw_integer(Drawer *drawer, int64_t low, int64_t high) {
    const uint64_t span = (uint64_t)high - (uint64_t)low;
    const uint64_t reach = low < 0 ? MAX((uint64_t)MAX(high, 0), ~(uint64_t)low) << 1 : (uint64_t)high;
    const unsigned bits = reach >> 32 ? 64 : reach >> 16 ? 32 : reach >> 8 ? 16 : 8;
    uint64_t word = 0;
    take_bytes(&drawer->raw, &word, bits / 8);
    word = GUINT64_FROM_LE(word);
    const int64_t value = low < 0 ? (int64_t)(word << (64 - bits)) >> (64 - bits) : (int64_t)word;
    return value >= low && value <= high ? value : (int64_t)((uint64_t)low + word % (span + 1));
}

static int64_t invent_integer(Drawer *drawer, const Named *named, int64_t low, int64_t high) {
    int64_t repeated = 0;
    if (repeats(drawer, named, &repeated)) {
        return repeated;
    }
    // A case's size is chosen with care, so a length that may be just that often is.
    const bool fills = drawer->mode == DRAW_HARD && named->made->len == 0 && high == drawer->calls.size &&
                       random_chance(&drawer->random, 0.4);
    return fills ? high : random_integer(&drawer->random, named->habit, low, high);
}

// `idea` is the value to make up; NULL for any.
static int64_t next_integer(Drawer *drawer, const char *name, ChoiceKind kind, int64_t low, int64_t high,
                            const int32_t *idea) {
    int64_t value = 0;
    size_t known = 0;
    const Named *named = take_given(drawer, name, kind, &value, 1, &known);
    if (low > high) {
        complain(drawer, true, "draws %s from an empty range, %lld to %lld", name, (long long)low, (long long)high);
        high = low;
    } else if (known == 0 && drawer->raw.size > 0) {
        value = idea != NULL ? raw_integer(drawer, -1, MAX(drawer->mask->width, drawer->mask->height))
                             : raw_integer(drawer, low, high);
    } else if (known == 0 && invents(drawer)) {
        value = idea != NULL ? *idea : invent_integer(drawer, named, low, high);
    }
    if (value < low || value > high) {
        complain(drawer, false, "%s: %lld is not from %lld to %lld", name, (long long)value, (long long)low,
                 (long long)high);
        const bool repeated = known == 0 && drawer->mode == DRAW_HARD;
        value = repeated ? random_integer(&drawer->random, HABIT_MIXED, low, high) : CLAMP(value, low, high);
    }
    g_byte_array_append(named->made, (const uint8_t *)&value, sizeof value);
    return value;
}

static int64_t draw_integer(iso_draw *draw, const char *name, int64_t low, int64_t high) {
    return next_integer((Drawer *)draw, name, CHOICE_INTEGER, low, high, NULL);
}

static double next_real(Drawer *drawer, const char *name, double low, double high, bool may_be_nan) {
    double value = 0;
    size_t known = 0;
    const Named *named = take_given(drawer, name, CHOICE_REAL, &value, 1, &known);
    if (!(low <= high)) {
        complain(drawer, true, "draws %s from an empty range, %g to %g", name, low, high);
    } else if (known == 0 && drawer->raw.size > 0) {
        float raw = 0;
        take_bytes(&drawer->raw, &raw, sizeof raw);
        value = raw;
    } else if (known == 0 && invents(drawer) && !repeats(drawer, named, &value)) {
        const bool is_nan = may_be_nan && named->habit != HABIT_EVEN && random_chance(&drawer->random, 0.1);
        value = is_nan ? NAN : random_real(&drawer->random, named->habit, low, high);
    }
    if (isnan(value) ? !may_be_nan : value < low || value > high) {
        complain(drawer, false,
                 isnan(value) ? "%s: %g is not from %g to %g; iso_draw_real_or_nan would take it"
                              : "%s: %g is not from %g to %g",
                 name, value, low, high);
        value = fmin(fmax(value, low), high);
    }
    g_byte_array_append(named->made, (const uint8_t *)&value, sizeof value);
    return value;
}

static double draw_real(iso_draw *draw, const char *name, double low, double high) {
    return next_real((Drawer *)draw, name, low, high, false);
}

static double draw_real_or_nan(iso_draw *draw, const char *name, double low, double high) {
    return next_real((Drawer *)draw, name, low, high, true);
}

void *drawer_allocate(Drawer *drawer, size_t size) {
    void *memory = arena_allocate(drawer->arena, size);
    if (memory == NULL) {
        g_printerr("out of memory for the %zu bytes that it asks for\n", size);
        abort();
    }
    return memory;
}

static void *draw_memory(iso_draw *draw, size_t size) {
    return drawer_allocate((Drawer *)draw, size);
}

static uint8_t *draw_bytes(iso_draw *draw, const char *name, size_t count) {
    Drawer *drawer = (Drawer *)draw;
    uint8_t *bytes = drawer_allocate(drawer, count);
    size_t known = 0;
    const Named *named = take_given(drawer, name, CHOICE_BYTE, bytes, count, &known);
    if (known == 0 && take_bytes(&drawer->raw, bytes, count) == 0 && invents(drawer)) {
        (drawer->mode == DRAW_HARD ? random_hard_bytes : random_even_bytes)(&drawer->random, bytes, count);
    }
    g_byte_array_append(named->made, bytes, (guint)count);
    return bytes;
}

static iso_point invent_pixel(Drawer *drawer, bool walkable) {
    static const iso_mask lone_pixel = {.pixels = (const uint8_t *)"\1", .width = 1, .height = 1};
    if (drawer->mask == NULL) {
        complain(drawer, true, "draws pixels, which needs .reads = ISO_READS_ROOM");
        drawer->mask = &lone_pixel;
    }
    const iso_mask *mask = drawer->mask;
    Random *random = &drawer->random;
    if (drawer->mode == DRAW_HARD && random_chance(random, 0.03)) {
        const int32_t x = random_between(random, -2, mask->width + 1);
        return (iso_point){x, random_between(random, -2, mask->height + 1)};
    }
    const uint32_t area = (uint32_t)mask->width * (uint32_t)mask->height;
    uint32_t index = random_below(random, area);
    const bool wanted = walkable && (drawer->mode == DRAW_HARD || drawer->mode == DRAW_EVEN);
    // Lone obstacles are where ties are, and an even draw would seldom hit one.
    const bool on_obstacle = !walkable && drawer->mode == DRAW_HARD && random_chance(random, 0.5);
    for (uint32_t tried = 0; on_obstacle && mask->pixels[index] != 0 && tried < WALKABLE_GUESSES; tried++) {
        index = random_below(random, area);
    }
    for (uint32_t tried = 0; wanted && mask->pixels[index] == 0 && tried < area + WALKABLE_GUESSES; tried++) {
        index = tried < WALKABLE_GUESSES ? random_below(random, area) : (index + 1) % area;
    }
    return (iso_point){(int32_t)(index % (uint32_t)mask->width), (int32_t)(index / (uint32_t)mask->width)};
}

static int32_t next_coordinate(Drawer *drawer, const char *name, const char *suffix, ChoiceKind kind, int32_t idea) {
    char column[LONGEST_CHOICE_NAME + 4];
    const size_t length = strnlen(name, LONGEST_CHOICE_NAME + 1);
    g_strlcpy((char *)memcpy(column, name, length) + length, suffix, sizeof column - length);
    return (int32_t)next_integer(drawer, column, kind, -ISO_MAX_START, ISO_MAX_START, &idea);
}

static iso_point draw_pixel(iso_draw *draw, const char *name, bool walkable) {
    Drawer *drawer = (Drawer *)draw;
    const iso_point idea =
        drawer->mode == DRAW_EXACT && drawer->mask != NULL ? (iso_point){0, 0} : invent_pixel(drawer, walkable);
    const int32_t x = next_coordinate(drawer, name, "_x", CHOICE_X, idea.x);
    return (iso_point){x, next_coordinate(drawer, name, "_y", CHOICE_Y, idea.y)};
}

static iso_rect *draw_rects(iso_draw *draw, const char *name, size_t most, size_t *count) {
    Drawer *drawer = (Drawer *)draw;
    const Named *named = take_given(drawer, name, CHOICE_RECT, NULL, 0, count);
    if (named->given.kind == CHOICE_RECT) {
        *count = named->given.count / 4;
    } else if (drawer->mode == DRAW_RAW) {
        *count = (size_t)raw_integer(drawer, 0, (int64_t)most);
    } else if (drawer->mode == DRAW_HARD && random_chance(&drawer->random, 0.3)) {
        *count = (size_t)random_integer(&drawer->random, HABIT_EVEN, 0, (int64_t)most);
    }
    iso_rect *rects = *count > 0 ? draw_memory(draw, *count * sizeof *rects) : NULL;
    for (size_t i = 0; i < *count; i++) {
        const iso_point corner = invent_pixel(drawer, false);
        const int32_t width = random_between(&drawer->random, 0, drawer->mask->width / 3);
        const int32_t height = random_between(&drawer->random, 0, drawer->mask->height / 3);
        int32_t sides[] = {corner.x, corner.y, corner.x + width, corner.y + height};
        for (size_t side = 0; side < G_N_ELEMENTS(sides); side++) {
            sides[side] = next_coordinate(drawer, name, "", CHOICE_RECT, sides[side]);
        }
        rects[i] = (iso_rect){sides[0], sides[1], sides[2], sides[3]};
    }
    return rects;
}

// So that a generator that calls rand gives the same case in every process. That is srand(1), which would take longer
// than all else in a small query.
static void restart_rand(void) {
    static int32_t fresh[32], in_use[32], spare[32];
    if (fresh[0] == 0) {
        initstate(1, (char *)fresh, sizeof fresh);
        initstate(1, (char *)spare, sizeof spare);
    }
    // Leaving a state writes to it.
    setstate((char *)spare);
    setstate(memcpy(in_use, fresh, sizeof fresh));
}

void drawer_begin(Drawer *drawer, iso_bytes given) {
    drawer->calls =
        (iso_draw){sizeof(iso_draw), drawer->calls.input, drawer->calls.size, draw_integer, draw_real,
                   draw_bytes,       draw_memory,         draw_pixel,         draw_rects,   draw_real_or_nan};
    drawer->given = drawer->unseen = given;
    drawer->names = drawer->names != NULL ? drawer->names : g_ptr_array_new();
    drawer->name_count = 0;
    drawer->filled_in = 0;
    restart_rand();
}

// Also lowers the count of the loop, if one was drawn before it.
static void drop_turns(const Drawer *drawer) {
    const Turns *dropped = drawer->dropped;
    int64_t turns = -1;
    for (guint i = drawer->name_count; i-- > 0;) {
        const Named *named = drawer->names->pdata[i];
        const Choice made = made_of(named);
        if (strcmp(named->name, dropped->name) == 0) {
            turns = (int64_t)made.count;
        } else if (turns >= 0 && made.kind == CHOICE_INTEGER && made.count == 1 && choice_integer(&made, 0) == turns) {
            choice_set_integer(&made, 0, turns - (int64_t)dropped->count);
            turns = -1;
        }
        if (named->drop_end > named->drop_from) {
            g_byte_array_remove_range(named->made, named->drop_from, named->drop_end - named->drop_from);
        }
    }
}

void drawer_end(Drawer *drawer, GByteArray *made) {
    for (guint i = 0; i < drawer->name_count; i++) {
        const Named *named = drawer->names->pdata[i];
        if (named->given.count > made_of(named).count) {
            complain(drawer, false, "%s has too many values", named->name);
        }
    }
    for (Choice given; choice_take(&drawer->unseen, &given);) {
        if (given.kind != CHOICE_TEXT && given.count > 0 && find_name(drawer, &given) == NULL) {
            complain(drawer, false, "%.*s has too many values", (int)given.name_length, given.name);
        }
    }
    if (drawer->dropped != NULL) {
        drop_turns(drawer);
    }
    for (guint i = 0; made != NULL && i <= drawer->name_count; i++) {
        choice_pack(i < drawer->name_count ? made_of(drawer->names->pdata[i]) : (Choice){.kind = CHOICE_END}, made);
    }
}
