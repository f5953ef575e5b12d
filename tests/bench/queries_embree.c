#include "tests/bench/query_peer.h"

#include <embree3/rtcore.h>

static void *create(const query_scene *given) {
    if (given->triangle_count == 0) {
        return NULL;
    }
    RTCDevice device = rtcNewDevice("threads=1");
    RTCScene scene = rtcNewScene(device);
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    memcpy(rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(gr_vec3),
                                   given->vertex_count),
           given->vertices, given->vertex_count * sizeof(gr_vec3));
    memcpy(rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof(uint32_t),
                                   given->triangle_count),
           given->indices, 3 * sizeof(uint32_t) * given->triangle_count);
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(scene, mesh);
    rtcCommitScene(scene);
    rtcReleaseGeometry(mesh);
    rtcReleaseDevice(device);
    return scene;
}

static float cast(void *scene, const gr_physics_ray *ray) {
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    struct RTCRayHit query = {.ray = {.org_x = ray->origin.x,
                                      .org_y = ray->origin.y,
                                      .org_z = ray->origin.z,
                                      .dir_x = ray->translation.x,
                                      .dir_y = ray->translation.y,
                                      .dir_z = ray->translation.z,
                                      .tfar = 1.0f,
                                      .mask = UINT32_MAX},
                              .hit.geomID = RTC_INVALID_GEOMETRY_ID};
    rtcIntersect1(scene, &context, &query);
    return query.ray.tfar;
}

static void destroy(void *scene) { rtcReleaseScene(scene); }

__attribute__((constructor)) static void enter(void) {
    static const query_peer peer = {.name = "Embree", .create = create, .cast_ray = cast, .destroy = destroy};
    add_query_peer(&peer);
}
