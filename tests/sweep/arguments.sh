# What elemtune_add_sweep refuses, and how it says so.
. "$(dirname "$0")/common.sh"

# refuses ARGUMENTS REASON
refuses() {
    echo "elemtune_add_sweep(bad $1)" >sweeps.cmake
    expect 1 configure
    shows "elemtune_add_sweep(bad): $2"
}

echo "twice(good KNOBS A=1,2,3 B=up,down CONSTRAINTS \"A < 3 || B == up\" \"A % 2 == 1\")" >sweeps.cmake
expect 0 configure
shows "The sweep good has 3 combinations"

cell="OP sin DTYPE f32"
refuses "SOURCE kernel.c $cell KNOBS A=1" "KERNEL is needed"
refuses "SOURCE absent.c KERNEL f $cell KNOBS A=1" "SOURCE $work/absent.c does not exist"
refuses "SOURCE kernel.c KERNEL f OP [[a\"b]] DTYPE f32 KNOBS A=1" "OP must be one name"
cp kernel.c kernel.cu
refuses "SOURCE kernel.cu KERNEL f $cell KNOBS A=1" "the project must enable the language CUDA"

usual="SOURCE kernel.c KERNEL f $cell"
refuses "$usual ISA sse KNOBS A=1" "ISA is 'sse'"
refuses "$usual KNOBS A=1.5" "each of KNOBS must be a name and whole numbers or words"
refuses "$usual KNOBS A=1 A=2" "KNOBS: the knob A is given twice"
refuses "$usual KNOBS A=up,UP" "A=up,UP has a value twice"
refuses "$usual KNOBS A=1 CHANGES_BITS B" "CHANGES_BITS names 'B'"
refuses "$usual KNOBS A=1 CONSTRAINTS \"B > 0\"" "CONSTRAINTS: the constraint \"B > 0\""
refuses "$usual KNOBS A=1 CONSTRAINTS \"A >\"" "CONSTRAINTS: the constraint \"A >\""
refuses "$usual KNOBS A=1 CONSTRAINTS \"A > 1\"" "CONSTRAINTS: no setting of the knobs meets all"
refuses "$usual KNOBS A=1 B=1 DEFAULT A=1" "DEFAULT: it must give a value for each knob"
refuses "$usual KNOBS A=1 DEFAULT A=2" "DEFAULT: its A is not among"
refuses "$usual KNOBS A=1,2 CONSTRAINTS \"A > 1\" DEFAULT A=1" "DEFAULT: it does not meet the constraints"
refuses "$usual KNOBS A=$(seq -s , 40) B=$(seq -s , 40)" "there are 1600 combinations"
refuses "$usual KNOBS A$(seq -s '' 40)=1" "the variant scalar-bad-a123"
refuses "$usual KNOBS A=1 DOMAIN 3" "DOMAIN must be the least and the greatest input"
refuses "$usual KNOBS A=1 DOMAIN -3,3" "DOMAIN needs a SETUP that adds the op"
