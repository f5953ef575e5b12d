// One camera, one spot light and the same custom properties, as each format spells them.
#include "cli/os/os.h"
#include "formats/import/import.h"
#include "tests/support/test.h"

// In each, both point straight down. The picture is twice as wide as high, and 90 degrees across.
static const char gltf[] =
    "{\"nodes\": [{\"name\": \"eye\", \"camera\": 0, \"rotation\": [-1, 0, 0, 1],"
    "  \"extras\": {\"health\": 7.5, \"solid\": true, \"prefab\": \"door\"}},"
    " {\"name\": \"lamp\", \"rotation\": [-1, 0, 0, 1], \"camera\": 9,"
    "  \"extensions\": {\"KHR_lights_punctual\": {\"light\": 0}}}],"
    " \"cameras\": [{\"type\": \"perspective\", \"perspective\": {\"yfov\": 0.9273, \"znear\": 0.5, "
    "\"zfar\": 80}}],"
    " \"extensions\": {\"KHR_lights_punctual\": {\"lights\": [{\"type\": \"spot\", \"color\": [1, 0.5, 0],"
    "  \"intensity\": 2, \"spot\": {\"outerConeAngle\": 0.5236}}]}}}";

static const char fbx[] =
    "Objects: {\n"
    " Model: 1, \"Model::eye\", \"Camera\" { Properties70: {\n"
    "  P: \"Lcl Rotation\", \"Lcl Rotation\", \"\", \"A\", 0, 0, -90\n"
    "  P: \"health\", \"Number\", \"\", \"A+U\", 7.5, 0, 10\n"
    "  P: \"solid\", \"Bool\", \"\", \"U\", 1\n"
    "  P: \"MaxHandle\", \"int\", \"Integer\", \"UH\", 1\n"
    "  P: \"prefab\", \"KString\", \"\", \"U\", \"door\" } }\n"
    " NodeAttribute: 2, \"NodeAttribute::\", \"Camera\" { Properties70: {\n"
    "  P: \"ApertureMode\", \"enum\", \"\", \"\", 3\n"
    "  P: \"FilmHeight\", \"double\", \"\", \"\", 1\n"
    "  P: \"FocalLength\", \"Number\", \"\", \"A\", 25.4\n"
    "  P: \"NearPlane\", \"double\", \"\", \"\", 0.5\n"
    "  P: \"FarPlane\", \"double\", \"\", \"\", 80 } }\n"
    " Model: 3, \"Model::lamp\", \"Light\" { }\n"
    " NodeAttribute: 4, \"NodeAttribute::\", \"Light\" { Properties70: {\n"
    "  P: \"LightType\", \"enum\", \"\", \"\", 2\n"
    "  P: \"Color\", \"Color\", \"\", \"A\", 1, 0.5, 0\n"
    "  P: \"Intensity\", \"Number\", \"\", \"A\", 200\n"
    "  P: \"OuterAngle\", \"Number\", \"\", \"A\", 60 } } }\n"
    "Connections: { C: \"OO\", 1, 0\n C: \"OO\", 2, 1\n C: \"OO\", 3, 0\n C: \"OO\", 4, 3 }\n";

static const char collada[] =
    "<COLLADA><library_cameras><camera id='c'><optics><technique_common><perspective><xfov>90</xfov>"
    "<aspect_ratio>2</aspect_ratio><znear>0.5</znear><zfar>80</zfar></perspective></technique_common></"
    "optics>"
    "</camera></library_cameras><library_lights><light id='l'><technique_common><spot><color>2 1 0</color>"
    "<falloff_angle>60</falloff_angle></spot></technique_common></light></library_lights>"
    "<library_visual_scenes><visual_scene><node name='eye'><rotate>1 0 0 -90</rotate><instance_camera "
    "url='#c'/>"
    "<extra><technique><param sid='health' type='float'>7.5</param><param sid='solid' "
    "type='bool'>true</param>"
    "<param sid='prefab' type='string'>door</param></technique></extra></node>"
    "<node name='lamp'><rotate>1 0 0 -90</rotate><instance_light url='#l'/></node>"
    "</visual_scene></library_visual_scenes></COLLADA>";

static void check_properties(const gr_value *map) {
    assert_int_equal(map->type, GR_VALUE_MAP);
    assert_int_equal(map->count, 3);
    assert_string_equal(map->items[0].key, "health");
    assert_near(map->items[0].number, 7.5, 0.0);
    assert_true(map->items[1].type == GR_VALUE_BOOL && map->items[1].boolean);
    assert_string_equal(map->items[2].string, "door");
}

static void check_file(gr_arena *arena, const char *path, const char *text) {
    print_message("%s\n", path);
    gr_files files = cli_files(arena);
    gr_diagnostics diagnostics = {.arena = arena};
    gr_source source;
    assert_true(gr_import_bytes(arena, &files, path, gr_bytes_of(arena, text), &source, &diagnostics));
    assert_int_equal(source.nodes.count, 3);
    const gr_source_node *eye = &source.nodes.items[1];
    const gr_source_node *lamp = &source.nodes.items[2];
    assert_true(eye->camera && !eye->light && lamp->light && !lamp->camera);

    assert_near3(gr_narrow(gr_affine_mul(eye->world, eye->camera->aim).z), gr_v3(0, 1, 0), 1e-6);
    assert_near(eye->camera->values.field_of_view, 0.9273, 1e-4);
    assert_near(eye->camera->values.near_plane, 0.5, 0.0);
    assert_near(eye->camera->values.far_plane, 80.0, 0.0);

    assert_near3(gr_narrow(gr_affine_mul(lamp->world, lamp->light->aim).z), gr_v3(0, 1, 0), 1e-6);
    assert_int_equal(lamp->light->values.type, GR_LIGHT_SPOT);
    assert_near3(lamp->light->values.color, gr_v3(1, 0.5f, 0), 1e-6);
    assert_near(lamp->light->values.intensity, 2.0, 1e-6);
    assert_near(lamp->light->values.angle, 0.5236, 1e-4);

    check_properties(&eye->properties);
    assert_int_equal(lamp->properties.type, GR_VALUE_NULL);
}

static void every_format_gives_the_same(void **state) {
    check_file(*state, "level.gltf", gltf);
    check_file(*state, "level.fbx", fbx);
    check_file(*state, "level.dae", collada);
}

int main(void) {
    const struct CMUnitTest tests[] = {arena_test(every_format_gives_the_same)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
