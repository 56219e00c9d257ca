// Lets the static program look up host names on any system.
#include <nss.h>

// To look up a host, glibc loads whatever modules /etc/nsswitch.conf names, and those of another
// system would not fit. These two are built in.
[[gnu::constructor]] static void use_built_in_lookups() {
  __nss_configure_lookup("hosts", "files dns");
}
