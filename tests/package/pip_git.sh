# pip installs from a git URL. A few vector kernels will do.
. "$(dirname "$0")/user.sh"
"$source/tools/install-packages" python
expect 0 as_user sh clone/tests/package/pip_user.sh python3 "git+file://$work/clone" \
    --config-settings cmake.define.ELEMTUNE_ONLY="sin;multiply;add"
