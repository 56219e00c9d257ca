// The one place where the codecs of requests and responses are compiled.
#include "common/protocol/requests.h"

#include "common/protocol/codec.h"

namespace minikafka {

MK_FOR_EACH_REQUEST(MK_INSTANTIATE_API);

}  // namespace minikafka
