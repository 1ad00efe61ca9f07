# Reads cuobjdump's listing of machine code. For each vector kernel it prints its name, and what a
# thread issues for two packets, from its start to its exit: on dense arrays, and then at most.
# Only a branch that skips a call is taken, as it is for ordinary inputs. Dense arrays also skip the
# loop over axes, which is the code that a jump passes before the first load.
function flush() { if (name ~ /6vector/) print name, count - skipped, count }
/Function :/ { flush(); name = $3; count = skipped = has_loaded = has_stored = has_exited = 0; target = "" }
!has_exited && $1 ~ /^\/\*[0-9a-f]+\*\/$/ {
    address = $1
    gsub(/^\/\*0*|\*\/$/, "", address)
    if ("0x" address == target) target = ""
    count++
    skipped += target != ""
    if ($2 == "BRA" && !has_loaded) target = $3
    if (/ BRA /) at_branch = count
    if (/ CALL\./) count = at_branch
    if (/ LDG\./) has_loaded = 1
    if (/ STG\./) has_stored = 1
    if (/ EXIT / && has_stored) has_exited = 1
}
END { flush() }
