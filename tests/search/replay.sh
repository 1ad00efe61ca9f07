#!/bin/sh
# replay-search, on files as users save them.
# shellcheck source=tests/test.sh
. "$(dirname "$0")/../test.sh"
replay=$1

# The rows are not in the order of their settings, and row 77 is the fastest.
awk 'BEGIN {
    print "tile\tunroll\tms"
    for (row = 0; row < 200; row++) {
        a = row * 7 % 20; b = int(row / 20)
        print a "\t" b "\t" (row % 13 ? 1 + (a - 19) ^ 2 + (b - 3) ^ 2 : "failed")
    }
}' >clean.tsv
"$replay" clean.tsv 40 1 >tried
[ "$(sort -u tried | wc -l)" -eq 40 ] || fail "not 40 different rows: $(cat tried)"
grep -qx 77 tried || fail "the fastest row was not found"
! "$replay" clean.tsv 40 2 | cmp -s - tried || fail "the seed does nothing"
[ "$("$replay" clean.tsv 20 1)" = "$(head -20 tried)" ] || fail "a short search starts otherwise"

same_rows() { "$replay" "$1" 40 1 | cmp - tried || fail "$1 gives other rows"; }
sed 's/$/\r/' clean.tsv >crlf.tsv
tr '\n' '\r' <clean.tsv >cr.tsv
{ printf '\357\273\277' && cat clean.tsv; } >bom.tsv
{ printf '\357\273\277\r\n' && sed G crlf.tsv; } >blank.tsv
sed 's/failed/FAILED/; s/\t/ \t /g' clean.tsv >typed.tsv
printf %s "$(cat clean.tsv)" >unended.tsv
awk -v OFS='\t' 'NR == FNR { tried[$1 + 2]; next } FNR > 1 && !(FNR in tried) { $3 = 0.5 } 1' \
    tried clean.tsv >unseen.tsv
for form in crlf cr bom blank typed unended unseen; do
    same_rows $form.tsv
done

all_rows() { [ "$("$replay" "$1" "$2" 1 | sort -n)" = "$(seq 0 "$3")" ] || fail "not all of $1"; }
all_rows clean.tsv 200 199
all_rows clean.tsv 1000000 199
head -2 clean.tsv >one.tsv
all_rows one.tsv 5 0
sed '2,$s/[^\t]*$/failed/' clean.tsv >failed.tsv
[ "$("$replay" failed.tsv 199 1 | sort -u | wc -l)" -eq 199 ] || fail "failures end the search"

refuses() {
    printf 'a\tms\r\n%b' "$1" >bad.tsv
    expect 2 "$replay" bad.tsv 5 1
    shows "$2"
}
refuses '' 'it has no settings'
refuses '1\t2\r\n\r\n2\tslow\r\n' 'line 4: "slow" is neither a time nor "failed"'
refuses '1\t2\t3\n' 'line 2: the header has 2 columns, and this row has 3'
refuses '1\t2\n1\t3\n' 'have the same setting'
expect 2 "$replay" absent.tsv 5 1
shows 'absent.tsv: No such file'
expect 2 "$replay" clean.tsv -5 1
shows 'TRIALS must be'
