# What packaging/build-wheel builds with, and bundles.
channels: [conda-forge, nodefaults]
dependencies:
  - sysroot_linux-64=2.28  # the oldest glibc that the wheel runs on
  - gxx_impl_linux-64=12   # the release of GCC that the kernels were measured with
  - python=3.11
  - pip
  - wheel
  - auditwheel
  - patchelf
  - pkg-config
  - benchmark=1.6.1        # later builds need a newer libstdc++ than manylinux_2_28 has
  - dlpack
  - jansson
  - libhwloc
  - libxml2-16=2.15.4=hbdfff7e_1  # for hwloc: the build without ICU's 35 MB
  - mpc
  - mpfr
