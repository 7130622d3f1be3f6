#include "datasets/godot/transform.h"

#include "datasets/common/number.h"

#include <math.h>

// A node's own transform. Setting its rotation keeps its scale, and so on, so it is held both whole and in parts.
typedef struct Pose {
    GodotTransform whole, rotation;
    float scale[3], skew;
    const char *euler_order;
    float pivot[3]; // a Control turns and scales about this
} Pose;

static GodotTransform compose(GodotTransform outer, GodotTransform inner) {
    GodotTransform result;
    for (size_t row = 0; row < 3; row++) {
        const float *factors = outer.rows[row];
        for (size_t column = 0; column < 4; column++) {
            result.rows[row][column] = factors[0] * inner.rows[0][column] + factors[1] * inner.rows[1][column] +
                                       factors[2] * inner.rows[2][column];
        }
        result.rows[row][3] += factors[3];
    }
    return result;
}

static GodotTransform turn_about(size_t axis, float angle) {
    GodotTransform turn = GODOT_IDENTITY;
    const size_t a = (axis + 1) % 3;
    const size_t b = (axis + 2) % 3;
    turn.rows[a][a] = turn.rows[b][b] = cosf(angle);
    turn.rows[b][a] = sinf(angle);
    turn.rows[a][b] = -sinf(angle);
    return turn;
}

static void join_parts(Pose *pose) {
    const GodotTransform skew = {{{1, 0, -sinf(pose->skew), 0}, {0, 1, 0, 0}, {0, 0, cosf(pose->skew), 0}}};
    const GodotTransform unscaled = compose(pose->rotation, skew);
    for (size_t i = 0; i < 9; i++) {
        pose->whole.rows[i / 3][i % 3] = unscaled.rows[i / 3][i % 3] * pose->scale[i % 3];
    }
}

// Godot takes a mirror image for a negative scale: on all axes in 3D, and on the second in 2D.
static void split_whole(Pose *pose, bool is_flat) {
    float(*m)[4] = pose->whole.rows;
    float determinant = 0;
    for (size_t i = 0; i < 3; i++) {
        determinant += m[0][i] * (m[1][(i + 1) % 3] * m[2][(i + 2) % 3] - m[1][(i + 2) % 3] * m[2][(i + 1) % 3]);
    }
    for (size_t column = 0; column < 3; column++) {
        const float sign = determinant < 0 && (!is_flat || column == 2) ? -1.0F : 1.0F;
        const float scale = pose->scale[column] = sign * hypotf(hypotf(m[0][column], m[1][column]), m[2][column]);
        for (size_t row = 0; row < 3; row++) {
            pose->rotation.rows[row][column] = scale != 0 ? m[row][column] / scale : (float)(row == column);
        }
    }
    if (is_flat) {
        const float angle = atan2f(m[2][0], m[0][0]);
        pose->skew = atan2f(-pose->rotation.rows[0][2], pose->rotation.rows[2][2]) - angle;
        pose->rotation = turn_about(1, -angle);
    }
}

static bool read_floats(Span items, float *floats, size_t count) {
    double numbers[12];
    const bool ok = godot_numbers(items, numbers, count);
    for (size_t i = 0; ok && i < count; i++) {
        floats[i] = (float)numbers[i];
    }
    return ok;
}

static bool read_call(Span value, const char *name, float *numbers, size_t count) {
    Span items;
    return godot_call(value, name, &items) && read_floats(items, numbers, count);
}

// A Vector2 sets x and z alone.
static bool read_point(Span value, float xyz[3]) {
    double point[] = {xyz[0], xyz[1], xyz[2]};
    const bool ok = godot_point(value, point);
    for (size_t i = 0; i < 3; i++) {
        xyz[i] = (float)point[i];
    }
    return ok;
}

// A matrix row by row, and for a transform then the translation; in 2D, column by column.
static bool set_matrix(Pose *pose, Span value) {
    float n[12];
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
    float xyz[3] = {0, 0, 0};
    const bool is_point = read_point(value, xyz);
    for (size_t row = 0; row < 3; row++) {
        pose->whole.rows[row][3] = xyz[row];
    }
    return is_point;
}

static bool set_left(Pose *pose, Span value) {
    return read_floats(value, &pose->whole.rows[0][3], 1);
}

static bool set_top(Pose *pose, Span value) {
    return read_floats(value, &pose->whole.rows[2][3], 1);
}

static bool set_angles(Pose *pose, Span value, double unit) {
    float angles[3] = {0, 0, 0};
    if (read_floats(value, &angles[1], 1)) {
        angles[1] = -angles[1]; // seen from above, 2D turns the other way
    } else if (!read_call(value, "Vector3", angles, 3)) {
        return false;
    }
    pose->rotation = GODOT_IDENTITY;
    for (const char *axis = pose->euler_order; *axis != '\0'; axis++) {
        pose->rotation =
            compose(pose->rotation, turn_about((size_t)(*axis - 'X'), (float)(angles[*axis - 'X'] * unit)));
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
    float q[4];
    if (!read_call(value, "Quaternion", q, 4)) {
        return false;
    }
    const float twice = 2 / (q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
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
    const bool is_point = read_point(value, pose->scale);
    join_parts(pose);
    return is_point;
}

static bool set_pivot(Pose *pose, Span value) {
    return read_point(value, pose->pivot);
}

static bool set_skew(Pose *pose, Span value) {
    const bool is_number = read_floats(value, &pose->skew, 1);
    join_parts(pose);
    return is_number;
}

#define CONTROLS                                                                                                      \
    "Control *Container *Rect Panel *Label *Button *Bar *Box *Edit *Slider *Separator *List Tree Graph* ColorPicker " \
    "VideoStreamPlayer VirtualJoystick"

// In classes that lack a property, a script may have a variable of its name.
static const struct {
    const char *property;
    bool (*set)(Pose *pose, Span value);
    const char *needs;
    const char *lacking; // patterns
} setters[] = {
    {"transform", set_matrix, "twelve finite numbers", CONTROLS},
    {"basis", set_matrix, "nine finite numbers", "*2D " CONTROLS},
    {"position", set_position, "a vector of finite numbers", NULL},
    {"translation", set_position, "a vector of finite numbers", "*2D *3D GridMap " CONTROLS},
    {"offset_left", set_left, "a finite number", "*2D *3D"},
    {"offset_top", set_top, "a finite number", "*2D *3D"},
    {"rotation", set_radians, "finite angles", NULL},
    {"rotation_degrees", set_degrees, "finite angles", NULL},
    {"rotation_order", set_euler_order, "a number from 0 to 5", "*2D " CONTROLS},
    {"quaternion", set_quaternion, "four finite numbers", "*2D " CONTROLS},
    {"scale", set_scale, "a vector of finite numbers", NULL},
    {"pivot_offset", set_pivot, "a vector of finite numbers", "*2D *3D"},
    {"skew", set_skew, "a finite number", "*3D " CONTROLS},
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
                if (span_is(name, setters[k].property) &&
                    (setters[k].lacking == NULL || !godot_node_is(scene, node, setters[k].lacking)) &&
                    !setters[k].set(&pose, value)) {
                    return GODOT_FAIL(section, value, error, "%s must have %s", setters[k].property, setters[k].needs);
                }
            }
        }
    }
    *transform = pose.whole;
    for (size_t row = 0; row < 3; row++) {
        float *m = transform->rows[row];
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

// A file has only the name of a node's class. Godot 3's spatial classes and those of extensions follow no pattern, so
// they are what is left.
static Space space_of(const GodotScene *scene, uint32_t node) {
    if (godot_node_type(scene, node).length == 0) {
        return SPACE_UNKNOWN;
    }
    if (godot_node_is(scene, node,
                      "Node WorldEnvironment Timer Tween Animation* AudioStreamPlayer CanvasLayer "
                      "ParallaxBackground *Viewport Window Popup* *Dialog NavigationAgent* Multiplayer* "
                      "HTTPRequest ResourcePreloader ShaderGlobalsOverride StatusIndicator")) {
        return SPACE_NONE;
    }
    return godot_node_is(
               scene, node,
               "*2D NavigationPolygonInstance TileMap* Canvas* ParallaxLayer BackBufferCopy YSort *Sprite " CONTROLS)
               ? SPACE_2D
               : SPACE_3D;
}

static bool is_scaled(const GodotTransform *transform) {
    bool is_scaled = false;
    for (size_t row = 0; row < 3; row++) {
        const float *m = transform->rows[row];
        is_scaled |= fabsf(m[0] * m[0] + m[1] * m[1] + m[2] * m[2] - 1) > 1e-5F;
    }
    return is_scaled;
}

// Why the files do not tell where the node is, or NULL.
static const char *why_unplaced(const GodotScene *scene, uint32_t node, const GodotTransform *global) {
    static const char *const layouts[] = {"anchor_left",   "anchor_top", "margin_left",       "margin_top",
                                          "rect_rotation", "rect_scale", "pivot_offset_ratio"};
    const uint32_t parent = godot_node_parent(scene, node);
    if (godot_node_is(scene, node, CONTROLS)) {
        bool is_laid_out = parent != GODOT_NO_NODE && godot_node_is(scene, parent, "*Container");
        for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
            is_laid_out |= godot_node_property(scene, node, layouts[i]).value.text != NULL;
        }
        if (is_laid_out) {
            return "is placed by a container or by anchors";
        }
    }
    if (godot_node_is(scene, node, "Parallax* PathFollow* BoneAttachment* SpringArm*")) {
        return "moves its children";
    }
    if (is_scaled(global) &&
        godot_node_is(scene, node, "*Light *Light3D *Camera *Camera3D Audio*3D ReflectionProbe VoxelGI")) {
        return "takes the scale off its children";
    }
    return godot_node_is_orphan(scene, node) ? "has a parent that was renamed, moved or removed in its own scene"
                                             : NULL;
}

// A node moves with its parent only if both are 2D or both 3D.
bool godot_node_transform(const GodotScene *scene, uint32_t node, GodotTransform *transform, GError **error) {
    g_autoptr(GArray) chain = g_array_new(false, false, sizeof node);
    for (Space space = SPACE_UNKNOWN; node != GODOT_NO_NODE;) {
        const Space own_space = space_of(scene, node);
        space = space != SPACE_UNKNOWN ? space : own_space;
        if (space == SPACE_NONE || (own_space != space && own_space != SPACE_UNKNOWN)) {
            break;
        }
        g_array_append_val(chain, node);
        const bool ignores_parent = span_is(godot_node_property(scene, node, "top_level").value, "true");
        node = ignores_parent ? GODOT_NO_NODE : godot_node_parent(scene, node);
    }
    *transform = GODOT_IDENTITY;
    for (guint i = chain->len; i-- > 0;) {
        node = g_array_index(chain, uint32_t, i);
        GodotTransform own;
        if (!own_transform(scene, node, &own, error)) {
            return false;
        }
        *transform = compose(*transform, own);
        const char *cause = why_unplaced(scene, node, transform);
        if (cause != NULL) {
            return godot_refuse_node(scene, node, cause, error);
        }
    }
    return true;
}

bool godot_transform_point(const GodotTransform *transform, const double point[3], iso_vec3 *result) {
    float xyz[3];
    for (size_t i = 0; i < 3; i++) {
        const float *row = transform->rows[i];
        xyz[i] = row[0] * (float)point[0] + row[1] * (float)point[1] + row[2] * (float)point[2] + row[3];
    }
    *result = (iso_vec3){xyz[0], xyz[1], xyz[2]};
    return isfinite(xyz[0]) && isfinite(xyz[1]) && isfinite(xyz[2]);
}
