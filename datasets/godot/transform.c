// Where a node's points lie in its scene. The point (x, y) of a 2D scene lies at (x, 0, y).
#include "datasets/godot/scene.h"

// A node's own transform. Setting its rotation keeps its scale, and so on, so it is held both whole and in parts.
typedef struct Pose {
    GodotTransform whole, rotation;
    float scale[3], skew;
    const char *euler_order;
    float origin[3], pivot[3]; // a Control turns and scales about the latter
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

// A matrix row by row, and for a transform then the translation; in 2D, column by column.
static bool set_matrix(Pose *pose, Span value) {
    float n[12];
    if (godot_floats(value, "Transform2D", n, 6)) {
        pose->whole = (GodotTransform){{{n[0], 0, n[2], 0}, {0, 1, 0, 0}, {n[1], 0, n[3], 0}}};
        pose->origin[0] = n[4];
        pose->origin[2] = n[5];
        split_whole(pose, true);
        return true;
    }
    const bool has_origin = godot_floats(value, "Transform3D", n, 12) || godot_floats(value, "Transform", n, 12);
    if (!has_origin && !godot_floats(value, "Basis", n, 9)) {
        return false;
    }
    for (size_t row = 0; row < 3; row++) {
        memcpy(pose->whole.rows[row], &n[3 * row], 3 * sizeof *n);
        pose->origin[row] = has_origin ? n[9 + row] : pose->origin[row];
    }
    split_whole(pose, false);
    return true;
}

static bool set_angles(Pose *pose, Span value, double unit) {
    float angles[3] = {0, 0, 0};
    if (godot_floats(value, NULL, &angles[1], 1)) {
        angles[1] = -angles[1]; // seen from above, 2D turns the other way
    } else if (!godot_floats(value, "Vector3", angles, 3)) {
        return false;
    }
    pose->rotation = GODOT_IDENTITY;
    for (const char *axis = pose->euler_order; *axis != '\0'; axis++) {
        pose->rotation =
            compose(pose->rotation, turn_about((size_t)(*axis - 'X'), (float)(angles[*axis - 'X'] * unit)));
    }
    return true;
}

static bool set_quaternion(Pose *pose, Span value) {
    float q[4];
    if (!godot_floats(value, "Quaternion", q, 4)) {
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
    return true;
}

#define CONTROLS                                                                                                      \
    "Control *Container *Rect Panel *Label *Button *Bar *Box *Edit *Slider *Separator *List Tree Graph* ColorPicker " \
    "VideoStreamPlayer VirtualJoystick"

static bool is_property(const GodotNode *node, const GodotEntry *entry, const char *name, const char *lacking) {
    // In classes that lack a property, a script may have a variable of its name.
    return span_is(entry->name, name) && !godot_node_is(node, lacking);
}

// Returns false if the value is of the wrong type.
static bool set_property(Pose *pose, const GodotNode *node, const GodotEntry *entry) {
    static const char *const orders[] = {"XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"};
    const Span value = entry->value;
    if (is_property(node, entry, "transform", CONTROLS) || is_property(node, entry, "basis", "*2D " CONTROLS)) {
        return set_matrix(pose, value);
    }
    if (span_is(entry->name, "position") || is_property(node, entry, "translation", "*2D *3D GridMap " CONTROLS)) {
        return godot_point(value, pose->origin);
    }
    if (is_property(node, entry, "offset_left", "*2D *3D") || is_property(node, entry, "offset_top", "*2D *3D")) {
        return godot_floats(value, NULL, &pose->origin[span_is(entry->name, "offset_left") ? 0 : 2], 1);
    }
    if (is_property(node, entry, "pivot_offset", "*2D *3D")) {
        return godot_point(value, pose->pivot);
    }
    if (is_property(node, entry, "rotation_order", "*2D " CONTROLS)) {
        const bool is_known = value.length == 1 && value.text[0] >= '0' && value.text[0] <= '5';
        pose->euler_order = orders[is_known ? value.text[0] - '0' : 0];
        return is_known;
    }
    bool ok = true;
    if (span_is(entry->name, "rotation") || span_is(entry->name, "rotation_degrees")) {
        ok = set_angles(pose, value, span_is(entry->name, "rotation") ? 1 : G_PI / 180);
    } else if (is_property(node, entry, "quaternion", "*2D " CONTROLS)) {
        ok = set_quaternion(pose, value);
    } else if (is_property(node, entry, "skew", "*3D " CONTROLS)) {
        ok = godot_floats(value, NULL, &pose->skew, 1);
    } else if (span_is(entry->name, "scale")) {
        ok = godot_point(value, pose->scale);
    } else {
        return true;
    }
    join_parts(pose);
    return ok;
}

// Godot sets the properties in the order of the files, so a later one changes what an earlier one has set.
static GodotTransform own_transform(const GodotNode *node) {
    Pose pose = {GODOT_IDENTITY, GODOT_IDENTITY, {1, 1, 1}, 0, "YXZ", {0, 0, 0}, {0, 0, 0}};
    g_autoptr(GSList) sections = g_slist_reverse(g_slist_copy(node->sections));
    for (const GSList *link = sections; link != NULL; link = link->next) {
        const GodotEntry *entry = NULL;
        for (uint32_t i = 0; (entry = godot_property_at(link->data, i)) != NULL; i++) {
            if (!set_property(&pose, node, entry)) {
                godot_fail(link->data, entry->value, "%.*s must be of its usual type, with finite numbers",
                           SPAN_EXCERPT(entry->name));
            }
        }
    }
    for (size_t row = 0; row < 3; row++) {
        float *m = pose.whole.rows[row];
        m[3] =
            pose.origin[row] + (pose.pivot[row] - (m[0] * pose.pivot[0] + m[1] * pose.pivot[1] + m[2] * pose.pivot[2]));
    }
    return pose.whole;
}

typedef enum Space {
    SPACE_UNKNOWN,
    SPACE_NONE,
    SPACE_2D,
    SPACE_3D,
} Space;

// A file has only the name of a node's class. Godot 3's spatial classes and those of extensions follow no pattern, so
// they are what is left.
static Space space_of(const GodotNode *node) {
    if (godot_node_type(node).length == 0) {
        return SPACE_UNKNOWN;
    }
    if (godot_node_is(node, "Node WorldEnvironment Timer Tween Animation* AudioStreamPlayer CanvasLayer "
                            "ParallaxBackground *Viewport Window Popup* *Dialog NavigationAgent* Multiplayer* "
                            "HTTPRequest ResourcePreloader ShaderGlobalsOverride StatusIndicator")) {
        return SPACE_NONE;
    }
    return godot_node_is(
               node,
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
static const char *why_unplaced(const GodotNode *node, const GodotTransform *global) {
    static const char *const layouts[] = {"anchor_left",   "anchor_top", "margin_left",       "margin_top",
                                          "rect_rotation", "rect_scale", "pivot_offset_ratio"};
    if (godot_node_is(node, CONTROLS)) {
        bool is_laid_out = node->parent != NULL && godot_node_is(node->parent, "*Container");
        for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
            is_laid_out |= godot_setting(node, layouts[i]).value.text != NULL;
        }
        if (is_laid_out) {
            return "is placed by a container or by anchors";
        }
    }
    if (godot_node_is(node, "Parallax* PathFollow* BoneAttachment* SpringArm*")) {
        return "moves its children";
    }
    if (is_scaled(global) &&
        godot_node_is(node, "*Light *Light3D *Camera *Camera3D Audio*3D ReflectionProbe VoxelGI")) {
        return "takes the scale off its children";
    }
    return node->is_orphan ? "has a parent that was renamed, moved or removed in its own scene" : NULL;
}

// A node moves with its parent only if both are 2D or both 3D.
GodotTransform godot_node_transform(const GodotNode *node) {
    g_autoptr(GSList) chain = NULL;
    for (Space space = SPACE_UNKNOWN; node != NULL;) {
        const Space own_space = space_of(node);
        space = space != SPACE_UNKNOWN ? space : own_space;
        if (space == SPACE_NONE || (own_space != space && own_space != SPACE_UNKNOWN)) {
            break;
        }
        chain = g_slist_prepend(chain, (void *)node);
        node = span_is(godot_setting(node, "top_level").value, "true") ? NULL : node->parent;
    }
    GodotTransform transform = GODOT_IDENTITY;
    for (const GSList *link = chain; link != NULL; link = link->next) {
        node = link->data;
        transform = compose(transform, own_transform(node));
        const char *cause = why_unplaced(node, &transform);
        if (cause != NULL) {
            godot_refuse(node->sections->data, cause);
        }
    }
    return transform;
}

iso_vec3 godot_transform_point(const GodotTransform *transform, iso_vec3 point, const GodotSection *section) {
    float xyz[3];
    for (size_t i = 0; i < 3; i++) {
        const float *row = transform->rows[i];
        xyz[i] = row[0] * point.x + row[1] * point.y + row[2] * point.z + row[3];
        if (!isfinite(xyz[i])) {
            godot_fail(section, NO_SPAN, "a coordinate is beyond the range of a 32-bit float");
        }
    }
    return (iso_vec3){xyz[0], xyz[1], xyz[2]};
}
