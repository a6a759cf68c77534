// zlib's names for zlib-ng's functions. conda-forge builds zlib-ng without its zlib-compatible
// mode, which differs only in the names; this lets the benchmark link ndstrip to it all the same.
#include <zlib-ng.h>

#define z_stream zng_stream
#define zlibVersion zlibng_version
#define inflate zng_inflate
#define inflateEnd zng_inflateEnd
#define inflateInit2 zng_inflateInit2
#define inflatePrime zng_inflatePrime
#define inflateReset2 zng_inflateReset2
#define inflateSetDictionary zng_inflateSetDictionary
