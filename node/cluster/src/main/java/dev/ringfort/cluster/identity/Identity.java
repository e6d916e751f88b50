package dev.ringfort.cluster.identity;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * What a data folder says of its node.
 *
 * @param datacenter fixed, like the rack, from the moment of enrollment
 * @param enrollment null while the node is empty
 */
public record Identity(
        HostId id, String datacenter, @Nullable Enrollment enrollment) {
    public Identity enrolled(Enrollment decision) {
        return new Identity(id, datacenter, decision);
    }

    public void encode(Encoder out) {
        id.encode(out);
        out.text(datacenter).nullable(enrollment, Enrollment::encode);
    }

    public static Identity decode(Decoder in) {
        return new Identity(HostId.decode(in), in.text(), in.nullable(Enrollment::decode));
    }
}
