/* The machine, as the files that we write record it. */
#include <time.h>
#include <unistd.h>

#include "measure/machine/machine.h"
#include "runtime/base/settings.h"

json_t *fingerprint_json(void) {
    const elt_fingerprint *f = &elt_get_settings()->fingerprint;
    return json_pack("{ssssssss}", "arch", f->arch, "cpu", f->cpu, "name", f->name, "isa", f->isa);
}

json_t *machine_json(const machine *m) {
    return json_pack("{sisisisisI}", "cpus", m->cpus, "cores", m->cores, "numa_nodes",
                     m->numa_nodes, "core_kinds", m->core_kinds, "cache_bytes",
                     (json_int_t)m->cache_bytes);
}

static json_t *caches_json(const machine *m) {
    json_t *caches = json_array();
    hwloc_obj_t at = hwloc_get_obj_inside_cpuset_by_type(m->topology, m->fastest, HWLOC_OBJ_PU, 0);
    for (; at; at = at->parent) {
        if (!hwloc_obj_type_is_dcache(at->type))
            continue;
        const struct hwloc_cache_attr_s *cache = &at->attr->cache;
        json_array_append_new(caches,
                              json_pack("{sssisIsi}", "type",
                                        cache->type == HWLOC_OBJ_CACHE_DATA ? "Data" : "Unified",
                                        "level", (int)cache->depth, "size", (json_int_t)cache->size,
                                        "num_sharing", hwloc_bitmap_weight(at->cpuset)));
    }
    return caches;
}

json_t *machine_context_json(const machine *m) {
    char date[32], host[256] = "";
    const time_t now = time(NULL);
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S+00:00", gmtime(&now));
    gethostname(host, sizeof host - 1);
    json_t *context = json_pack("{sssssisososo}", "date", date, "executable", "elemtune",
                                "num_cpus", m->cpus, "caches", caches_json(m), "fingerprint",
                                fingerprint_json(), "machine", machine_json(m));
    json_object_set_new(context, "host_name", json_string(host)); /* left out unless UTF-8 */
    json_object_set_new(
        context, "elemtune_version",
        json_sprintf("%d.%d.%d", ELT_VERSION_MAJOR, ELT_VERSION_MINOR, ELT_VERSION_PATCH));
    return context;
}
