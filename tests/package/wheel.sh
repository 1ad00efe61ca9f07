# The manylinux wheel needs nothing of the system's but zlib and the C and C++ libraries, and can tune.
# A second argument names a wheel that is built already.
wheel=${2:+$(realpath "$2")}
. "$(dirname "$0")/user.sh"
"$source/tools/install-packages" python
if [ "$wheel" ]; then
    cp "$wheel" .
else
    command -v micromamba >/dev/null || skip "it needs micromamba"
    expect 0 clone/packaging/build-wheel .
fi
wheel=$(ls "$work"/elemtune-*-manylinux_2_28_x86_64.whl)
python3 -m zipfile --extract "$wheel" unpacked

for file in unpacked/elemtune/bin/* unpacked/elemtune/*.so unpacked/elemtune/lib/*.so*; do
    expect 0 ldd "$file"
    ! grep '=>' printed | grep -Ev "=> $work/unpacked/|lib(c|m|dl|rt|pthread|z|gcc_s|stdc\+\+)\.so" ||
        fail "$file needs more than the wheel has"
    ! objdump -p "$file" | grep -E 'R(UN)?PATH.*[ :]/' || fail "$file searches a folder of the builder's"
done

set -- unpacked/elemtune.libs/*
[ "$(ls -d unpacked/*.dist-info/licenses/bundled/*/ | wc -l)" -gt $# ] || fail "a library has no licence"
expect 0 cat unpacked/*.dist-info/METADATA unpacked/*.dist-info/licenses/bundled/mpfr/*
shows "License-File: bundled/NOTICE"
shows "GNU LESSER GENERAL PUBLIC LICENSE"

expect 0 as_user sh clone/tests/package/pip_user.sh python3 "$wheel"
