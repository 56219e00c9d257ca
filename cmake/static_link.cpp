// What the static program has in place of two shared libraries.
#include <isa-l/crc.h>
#include <nmmintrin.h>
#include <nss.h>

#include <cstdint>
#include <cstring>

// ISA-L's CRC-32C. Intel's processors have had the instruction since 2008, and AMD's since 2011.
[[gnu::target("sse4.2")]] unsigned int crc32_iscsi(unsigned char* buffer, int len,
                                                   unsigned int init_crc) {
  std::uint64_t crc = init_crc;
  for (std::uint64_t word = 0; len >= 8; buffer += 8, len -= 8) {
    std::memcpy(&word, buffer, sizeof word);
    crc = _mm_crc32_u64(crc, word);
  }
  for (; len > 0; --len) crc = _mm_crc32_u8(crc, *buffer++);
  return crc;
}

// To look up a host, glibc loads whatever modules /etc/nsswitch.conf names, and those of another
// system would not fit. These two are built in.
[[gnu::constructor]] static void use_built_in_lookups() {
  __nss_configure_lookup("hosts", "files dns");
}
