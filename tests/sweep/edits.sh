# A table's choice of other people's code holds only for the very code that the tuner checked.
. "$(dirname "$0")/common.sh"

# Each way to spoil the combination DELAY=0, which wins, begins harmless.
echo '#define OFFSET 0' >offset.h
echo 'int error_in_data = 0;' >data.c
echo 'int error_in_library(void) { return 0; }' >library.c
cat >edited.c <<'END'
#include "offset.h"
extern int error_in_data;
int error_in_library(void);
#define ERROR (DELAY ? 0 : 0 + OFFSET + FLAG + error_in_data + error_in_library())
#include "kernel.c"
END
build <<'END'
add_library(library SHARED library.c)
set(flag 0 CACHE STRING "")
function(edited name)
  elemtune_add_sweep(${name} SOURCE edited.c KERNEL scale SETUP add_twice OP twice DTYPE f32
                     CHANGES_BITS DELAY ${ARGN})
  target_sources(${name} PRIVATE op.c data.c)
  target_link_libraries(${name} PRIVATE library)
  target_compile_definitions(${name} PRIVATE FLAG=${flag})
endfunction()
edited(usual KNOBS DELAY=0,30 DEFAULT DELAY=30)
edited(lone KNOBS DELAY=0)
target_link_options(lone PRIVATE LINKER:--build-id=none)
target_link_options(library PRIVATE LINKER:--build-id=none)
elemtune_add_sweep(namesake SOURCE kernel.c KERNEL scale SETUP add_twice OP exp DTYPE f32 KNOBS ERROR=8)
target_sources(namesake PRIVATE op.c)
target_compile_definitions(namesake PRIVATE OP_NAME="exp")
END
expect 0 with lone tune --op twice --memory 1 --output lone.json
expect 0 tune usual
table=$(ls data/elemtune/tables/*.json)
cp "$table" before.json
cp "${table%json}measurements" before.measurements

holds() {
    expect 0 with "$1" explain twice f32 1000
    shows "variant    scalar-usual-delay0"
    shows "source     table"
    expect 0 env ELEMTUNE_TABLE=lone.json "$elemtune" explain twice f32 1000 --plugin build/lone.so
}

is_passed_over() {
    expect 0 with usual explain twice f32 1000
    shows "variant    scalar-usual-delay30"
    shows "source     default"
    shows "the table's row was passed over, and the default is the sweep's DEFAULT"
    shows "'scalar-usual-delay0' has changed since the tuner checked it"
    expect 2 env ELEMTUNE_TABLE=lone.json "$elemtune" explain twice f32 1000 --plugin build/lone.so
    shows "no table was tuned for this very code"
    shows "'scalar-lone-delay0' has changed since the tuner checked it"
}

# edit FILE FROM TO
edit() {
    sed -i "s/$2/$3/" "$1"
    expect 0 cmake --build build
}

holds usual
strip -o build/stripped.so build/usual.so
holds stripped

for case in "edited.c|: 0 +|: 660 +" "offset.h|0|660" "data.c|0|660" "library.c|0|660" \
    "build/CMakeCache.txt|flag:STRING=0|flag:STRING=660"; do
    file=${case%%|*} change=${case#*|}
    edit "$file" "${change%|*}" "${change#*|}"
    is_passed_over
    edit "$file" "${change#*|}" "${change%|*}"
    holds usual
done

# An entry of an earlier release says nothing of the code.
sed 's/"code":"[0-9a-f]*",//' before.json >old.json
expect 0 env ELEMTUNE_TABLE=old.json "$elemtune" explain twice f32 1000 --plugin build/usual.so
shows "source     default"
shows "the row records no check of it"
expect 0 with usual tune --op twice --memory 1 --output old.json
shows "Tuned 1 entry"

# A built-in op's row does not vouch for a plugin's op of that name, even by the word "default".
sed 's/"op":"twice"/"op":"exp"/; s/"bands":.*]]/"bands":[[0,"default"]]/' before.json >exp.json
expect 2 env ELEMTUNE_TABLE=exp.json "$elemtune" explain exp f32 1000 --plugin build/namesake.so
shows "only a sweep's unchecked combinations"

# A program may link the shared object that was tuned. The same source in the program is other code.
cat >program.c <<'END'
#include <elemtune/plugin.h>
#include <stdio.h>
int main(void) {
    elt_call call = ELT_CALL_INIT;
    elt_explanation e = {.size = sizeof e};
    call.n = 1000;
    call.in[0].dtype = call.out.dtype = ELT_F32;
    if (elt_register_plugin(&elt_plugin_entry) || elt_find_op("twice", &call.op) || elt_explain(&call, &e))
        return puts(elt_last_error()), 1;
    return printf("%s from the %s\n%s", e.variant, e.source, e.notes) < 0;
}
END
flags=$(PKG_CONFIG_PATH=$package pkg-config --cflags --libs elemtune)
expect 0 cc program.c "$work/build/usual.so" $flags -o linked
expect 0 ./linked
shows "scalar-usual-delay0 from the table"
expect 0 cc program.c $(find build/CMakeFiles/usual.dir -name '*.o') library.c $flags -lm -o whole
expect 0 ./whole
shows "scalar-usual-delay30 from the default"
shows "is compiled into the program"

# A new tune measures the new code, and keeps no entry if nothing passes.
edit offset.h 0 660
expect 0 tune usual
shows "scalar-usual-delay0 misses the bound of 2 ULP"
shows "Tuned 1 entry"
expect 1 with lone tune --op twice --memory 1 --output lone.json
shows "its old entry is removed"
expect 1 grep twice lone.json

# Merged or not, old entries and measurements do not pass for those of the new code.
expect 0 "$elemtune" merge "$table" before.json --output merged
shows "replaces one that was checked with other code"
expect 0 env ELEMTUNE_TABLE=merged "$elemtune" explain twice f32 1000 --plugin build/usual.so
shows "source     default"
expect 0 with usual report merged/*.json
shows "This entry does not serve: scalar-usual-delay0 has changed"
cp "${table%json}measurements" before.measurements
expect 0 "$elemtune" report before.json
shows "The stored timings are of other code"
lacks "<polyline"
expect 0 with usual verify --op twice --samples 2000 before.json
shows "the table's row is passed over"
