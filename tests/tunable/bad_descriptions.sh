# A bad description gets an error that names the key, and an unusual one is read like any other.
. "$(dirname "$0")/common.sh"

describe '"DELAY": [1, 80], "B": ["x", "y"]' '"DELAY": 80, "B": "x"'
mv twice.kernel good.kernel
# refuses SED-SCRIPT MESSAGE
refuses() {
    sed "$1" good.kernel >twice.kernel
    expect 2 on tune
    shows "twice.kernel$2"
}
adds() { refuses "s/\"sizes\"/$1, &/" "$2"; }
refuses 's/"name": "twice",//' ': "name": it is needed'
refuses 's/"twice"/"a b"/' ': "name":'
refuses 's/elemtune-kernel/other/' ': "format":'
refuses 's/"version": 1/"version": 2/' ': "version":'
refuses 's/twice.c/absent.c/' ': "source": there is no file absent.c'
refuses 's/twice.c/twice.f90/' ': "source":'
refuses 's/"twice.h"/7/' ': "header":'
refuses 's/\[1, 80\]/[]/' ': "knobs": the knob DELAY has no values'
refuses 's/\[1, 80\]/[80, 80]/' ': "knobs":'
refuses 's/\[1, 80\]/[null]/' ': "knobs":'
refuses "s/\[1, 80\]/[$(seq -s , 4000)], \"C\": [$(seq -s , 4000)]/" ': "knobs": the knobs have 32000000 settings'
refuses 's/"DELAY": 80/"DELAY": 3/' ': "default": its DELAY is not among'
refuses 's/, "B": "x"//' ': "default":'
refuses 's/"columns"/"a", "b", "c", "d", "e", "f"/' ': "sizes": there are 7'
refuses 's/"columns"/"rows"/' ': "sizes":'
refuses 's/\[8, 64\]/[8]/' ': "shapes": shape 1'
refuses 's/\[64, 8\]/[64, 0]/' ': "shapes": shape 2'
refuses 's/, "shapes.*/}/' ': "shapes": there are none'
refuses 's/}$//' " is not a kernel's description"
adds '"shape": []' ': "shape": there is no such key'
adds '"constraints": ["C > 1"]' ': "constraints":'
adds '"constraints": ["DELAY < 5"]' ': "default": it does not meet the constraints'
adds '"libraries": ["absent.a"]' ': "libraries":'
adds '"device": "gpu"' ': "device":'
(export CC=absent && adds '"compiler": "absent"' ': "compiler": there is no absent')

cp good.kernel twice.kernel
expect 0 on tune
{
    printf '\357\273\277\r\n'
    sed 's/"name"/"Name"/; s/\("DELAY": \[1, 80\]\), \("B": \["x", "y"\]\)/\2, \1/; s/\[8, 64\]/[8.0, 64]/; s/$/\r/' good.kernel
} >twice.kernel
expect 0 on explain 8,64
shows "source     table"
