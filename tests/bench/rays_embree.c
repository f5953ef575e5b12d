#include "tests/bench/ray_peer.h"

#include <embree3/rtcore.h>

static void *create(const gr_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices,
                    uint32_t triangle_count) {
    RTCDevice device = rtcNewDevice("threads=1");
    RTCScene scene = rtcNewScene(device);
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    memcpy(rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof *vertices,
                                   vertex_count),
           vertices, vertex_count * sizeof *vertices);
    memcpy(rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof *indices,
                                   triangle_count),
           indices, 3 * sizeof *indices * triangle_count);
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
    static const ray_peer peer = {"Embree", create, cast, destroy};
    add_ray_peer(&peer);
}
