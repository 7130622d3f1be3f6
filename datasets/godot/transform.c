#include "datasets/godot/transform.h"

#include "datasets/common/number.h"

#include <math.h>

// A node's own transform. Setting its rotation keeps its scale, and so on, so it is held both whole and in parts.
typedef struct Pose {
    GodotTransform whole, rotation;
    double scale[3], skew;
    const char *euler_order;
    double pivot[3]; // a Control turns and scales about this
} Pose;

static GodotTransform compose(GodotTransform outer, GodotTransform inner) {
    GodotTransform result;
    for (size_t row = 0; row < 3; row++) {
        const double *factors = outer.rows[row];
        for (size_t column = 0; column < 4; column++) {
            result.rows[row][column] = factors[0] * inner.rows[0][column] + factors[1] * inner.rows[1][column] +
                                       factors[2] * inner.rows[2][column];
        }
        result.rows[row][3] += factors[3];
    }
    return result;
}

static GodotTransform turn_about(size_t axis, double angle) {
    GodotTransform turn = GODOT_IDENTITY;
    const size_t a = (axis + 1) % 3;
    const size_t b = (axis + 2) % 3;
    turn.rows[a][a] = turn.rows[b][b] = cos(angle);
    turn.rows[b][a] = sin(angle);
    turn.rows[a][b] = -sin(angle);
    return turn;
}

static void join_parts(Pose *pose) {
    const GodotTransform skew = {{{1, 0, -sin(pose->skew), 0}, {0, 1, 0, 0}, {0, 0, cos(pose->skew), 0}}};
    const GodotTransform unscaled = compose(pose->rotation, skew);
    for (size_t i = 0; i < 9; i++) {
        pose->whole.rows[i / 3][i % 3] = unscaled.rows[i / 3][i % 3] * pose->scale[i % 3];
    }
}

// Godot takes a mirror image for a negative scale: on all axes in 3D, and on the second in 2D.
static void split_whole(Pose *pose, bool is_flat) {
    double(*m)[4] = pose->whole.rows;
    double determinant = 0;
    for (size_t i = 0; i < 3; i++) {
        determinant += m[0][i] * (m[1][(i + 1) % 3] * m[2][(i + 2) % 3] - m[1][(i + 2) % 3] * m[2][(i + 1) % 3]);
    }
    for (size_t column = 0; column < 3; column++) {
        const double sign = determinant < 0 && (!is_flat || column == 2) ? -1 : 1;
        const double scale = pose->scale[column] = sign * hypot(hypot(m[0][column], m[1][column]), m[2][column]);
        for (size_t row = 0; row < 3; row++) {
            pose->rotation.rows[row][column] = scale != 0 ? m[row][column] / scale : row == column;
        }
    }
    if (is_flat) {
        const double angle = atan2(m[2][0], m[0][0]);
        pose->skew = atan2(-pose->rotation.rows[0][2], pose->rotation.rows[2][2]) - angle;
        pose->rotation = turn_about(1, -angle);
    }
}

static bool read_call(Span value, const char *name, double *numbers, size_t count) {
    Span items;
    return godot_call(value, name, &items) && godot_numbers(items, numbers, count);
}

// A matrix row by row, and for a transform then the translation; in 2D, column by column.
static bool set_matrix(Pose *pose, Span value) {
    double n[12];
    if (read_call(value, "Transform2D", n, 6)) {
        pose->whole = (GodotTransform){{{n[0], 0, n[2], n[4]}, {0, 1, 0, 0}, {n[1], 0, n[3], n[5]}}};
        split_whole(pose, true);
        return true;
    }
    const bool has_origin = read_call(value, "Transform3D", n, 12) || read_call(value, "Transform", n, 12);
    if (!has_origin && !read_call(value, "Basis", n, 9)) {
        return false;
    }
    for (size_t row = 0; row < 3; row++) {
        memcpy(pose->whole.rows[row], &n[3 * row], 3 * sizeof *n);
        pose->whole.rows[row][3] = has_origin ? n[9 + row] : pose->whole.rows[row][3];
    }
    split_whole(pose, false);
    return true;
}

static bool set_position(Pose *pose, Span value) {
    double xyz[3] = {0, 0, 0};
    const bool is_point = godot_point(value, xyz);
    for (size_t row = 0; row < 3; row++) {
        pose->whole.rows[row][3] = xyz[row];
    }
    return is_point;
}

static bool set_left(Pose *pose, Span value) {
    return godot_numbers(value, &pose->whole.rows[0][3], 1);
}

static bool set_top(Pose *pose, Span value) {
    return godot_numbers(value, &pose->whole.rows[2][3], 1);
}

static bool set_angles(Pose *pose, Span value, double unit) {
    double angles[3] = {0, 0, 0};
    if (godot_numbers(value, &angles[1], 1)) {
        angles[1] = -angles[1]; // seen from above, 2D turns the other way
    } else if (!read_call(value, "Vector3", angles, 3)) {
        return false;
    }
    pose->rotation = GODOT_IDENTITY;
    for (const char *axis = pose->euler_order; *axis != '\0'; axis++) {
        pose->rotation = compose(pose->rotation, turn_about((size_t)(*axis - 'X'), angles[*axis - 'X'] * unit));
    }
    join_parts(pose);
    return true;
}

static bool set_radians(Pose *pose, Span value) {
    return set_angles(pose, value, 1);
}

static bool set_degrees(Pose *pose, Span value) {
    return set_angles(pose, value, G_PI / 180);
}

static bool set_euler_order(Pose *pose, Span value) {
    static const char *const orders[] = {"XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"};
    const bool is_known = value.length == 1 && value.text[0] >= '0' && value.text[0] <= '5';
    pose->euler_order = orders[is_known ? value.text[0] - '0' : 0];
    return is_known;
}

static bool set_quaternion(Pose *pose, Span value) {
    double q[4];
    if (!read_call(value, "Quaternion", q, 4)) {
        return false;
    }
    const double twice = 2 / (q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    for (size_t a = 0; a < 3; a++) {
        const size_t b = (a + 1) % 3;
        const size_t c = (a + 2) % 3;
        pose->rotation.rows[a][a] = 1 - twice * (q[b] * q[b] + q[c] * q[c]);
        pose->rotation.rows[a][b] = twice * (q[a] * q[b] - q[c] * q[3]);
        pose->rotation.rows[b][a] = twice * (q[a] * q[b] + q[c] * q[3]);
    }
    join_parts(pose);
    return true;
}

static bool set_scale(Pose *pose, Span value) {
    pose->scale[1] = 1;
    const bool is_point = godot_point(value, pose->scale);
    join_parts(pose);
    return is_point;
}

static bool set_pivot(Pose *pose, Span value) {
    return godot_point(value, pose->pivot);
}

static bool set_skew(Pose *pose, Span value) {
    const bool is_number = godot_numbers(value, &pose->skew, 1);
    join_parts(pose);
    return is_number;
}

static const struct {
    const char *property;
    bool (*set)(Pose *pose, Span value);
    const char *needs;
} setters[] = {
    {"transform", set_matrix, "twelve finite numbers"},
    {"basis", set_matrix, "nine finite numbers"},
    {"position", set_position, "a vector of finite numbers"},
    {"translation", set_position, "a vector of finite numbers"},
    {"offset_left", set_left, "a finite number"},
    {"offset_top", set_top, "a finite number"},
    {"rotation", set_radians, "finite angles"},
    {"rotation_degrees", set_degrees, "finite angles"},
    {"rotation_order", set_euler_order, "a number from 0 to 5"},
    {"quaternion", set_quaternion, "four finite numbers"},
    {"scale", set_scale, "a vector of finite numbers"},
    {"pivot_offset", set_pivot, "a vector of finite numbers"},
    {"skew", set_skew, "a finite number"},
};

// Godot sets the properties in the order of the files, so a later one changes what an earlier one has set.
static bool own_transform(const GodotScene *scene, uint32_t node, GodotTransform *transform, GError **error) {
    Pose pose = {GODOT_IDENTITY, GODOT_IDENTITY, {1, 1, 1}, 0, "YXZ", {0, 0, 0}};
    g_autoptr(GPtrArray) sections = godot_node_sections(scene, node);
    for (guint i = sections->len; i-- > 0;) {
        const GodotSection *section = g_ptr_array_index(sections, i);
        Span name;
        Span value;
        for (uint32_t index = 0; godot_property_at(section, index, &name, &value); index++) {
            for (size_t k = 0; k < G_N_ELEMENTS(setters); k++) {
                if (span_is(name, setters[k].property) && !setters[k].set(&pose, value)) {
                    return GODOT_FAIL(section, value, error, "%s must have %s", setters[k].property, setters[k].needs);
                }
            }
        }
    }
    *transform = pose.whole;
    for (size_t row = 0; row < 3; row++) {
        double *m = transform->rows[row];
        m[3] += pose.pivot[row] - (m[0] * pose.pivot[0] + m[1] * pose.pivot[1] + m[2] * pose.pivot[2]);
    }
    return true;
}

typedef enum Space {
    SPACE_UNKNOWN,
    SPACE_NONE,
    SPACE_2D,
    SPACE_3D,
} Space;

static bool matches_any(const char *type, const char *patterns) {
    g_auto(GStrv) list = g_strsplit(patterns, " ", -1);
    char **pattern = list;
    while (*pattern != NULL && !g_pattern_match_simple(*pattern, type)) {
        pattern++;
    }
    return *pattern != NULL;
}

// A file has only the name of a node's class. Godot 3's spatial classes and those of extensions follow no pattern, so
// they are what is left.
static Space space_of(Span name) {
    g_autofree char *type = g_strndup(name.text, name.length);
    if (name.length == 0) {
        return SPACE_UNKNOWN;
    }
    if (matches_any(type, "Node WorldEnvironment Timer Tween Animation* AudioStreamPlayer CanvasLayer "
                          "ParallaxBackground *Viewport Window Popup* *Dialog NavigationAgent* Multiplayer* "
                          "HTTPRequest ResourcePreloader ShaderGlobalsOverride StatusIndicator")) {
        return SPACE_NONE;
    }
    return matches_any(type,
                       "*2D NavigationPolygonInstance TileMap* Canvas* ParallaxLayer BackBufferCopy YSort *Sprite "
                       "Control *Container *Rect Panel *Label *Button *Bar *Box *Edit *Slider *Separator *List "
                       "Tree Graph* ColorPicker VideoStreamPlayer VirtualJoystick")
               ? SPACE_2D
               : SPACE_3D;
}

// A node moves with its parent only if both are 2D or both 3D.
bool godot_node_transform(const GodotScene *scene, uint32_t node, GodotTransform *transform, GError **error) {
    *transform = GODOT_IDENTITY;
    for (Space space = SPACE_UNKNOWN; node != GODOT_NO_NODE;) {
        const Space own_space = space_of(godot_node_type(scene, node));
        space = space != SPACE_UNKNOWN ? space : own_space;
        if (space == SPACE_NONE || (own_space != space && own_space != SPACE_UNKNOWN)) {
            break;
        }
        GodotTransform own;
        if (!own_transform(scene, node, &own, error)) {
            return false;
        }
        *transform = compose(own, *transform);
        const bool ignores_parent = span_is(godot_node_property(scene, node, "top_level").value, "true");
        node = ignores_parent ? GODOT_NO_NODE : godot_node_parent(scene, node);
    }
    return true;
}

bool godot_transform_point(const GodotTransform *transform, const double point[3], iso_vec3 *result) {
    float xyz[3];
    for (size_t i = 0; i < 3; i++) {
        const double *row = transform->rows[i];
        xyz[i] = (float)(row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3]);
    }
    *result = (iso_vec3){xyz[0], xyz[1], xyz[2]};
    return isfinite(xyz[0]) && isfinite(xyz[1]) && isfinite(xyz[2]);
}
