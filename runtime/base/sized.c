#include "runtime/base/sized.h"

#include "runtime/base/error.h"

elt_status elt_check_size(const char *type, const void *given, size_t size) {
    if (!given)
        return elt_fail(ELT_ERROR_ARGUMENT, "the %s is a null pointer", type);
    const size_t given_size = *(const size_t *)given;
    if (given_size != size)
        return elt_fail(
            ELT_ERROR_ARGUMENT,
            "%s.size is %zu, not %zu: set it to sizeof(%s), and compile with the headers "
            "of this library",
            type, given_size, size, type);
    return ELT_OK;
}
