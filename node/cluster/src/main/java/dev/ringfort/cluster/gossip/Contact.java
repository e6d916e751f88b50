package dev.ringfort.cluster.gossip;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import java.net.InetAddress;
import java.net.UnknownHostException;

/**
 * Where a node listens.
 *
 * @param incarnation rises at each of the node's starts, so that the newest address wins; zero if unknown
 */
record Contact(HostId id, InetAddress address, long incarnation) {
    void encode(Encoder out) {
        id.encode(out);
        out.bytes(Bytes.wrap(address.getAddress())).varint(incarnation);
    }

    static Contact decode(Decoder in) {
        try {
            return new Contact(
                    HostId.decode(in), InetAddress.getByAddress(in.bytes().toArray()), in.varint());
        } catch (UnknownHostException wrongLength) {
            throw new MalformedException("an address has neither 4 nor 16 bytes");
        }
    }
}
