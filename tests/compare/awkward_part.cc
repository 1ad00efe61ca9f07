// A library of the awkward program's own.
#include <dlfcn.h>

extern "C" __attribute__((visibility("default"))) const char *awkward_part_path() {
    static const char here = 0;
    Dl_info info{};
    dladdr(&here, &info);
    return info.dli_fname;
}
