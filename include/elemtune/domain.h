/* For a plugin's op that is meant for only some inputs, such as a clipper for |x| <= 3. */
#ifndef ELEMTUNE_DOMAIN_H
#define ELEMTUNE_DOMAIN_H

/* A trait of an elt_op_def. The benchmark range of each input, with both of its ends, is then all
 * that the op is defined on: variants are checked there alone, and callers must keep to it. */
enum { ELT_TRAIT_HAS_DOMAIN = 1 << 16 };

#endif
