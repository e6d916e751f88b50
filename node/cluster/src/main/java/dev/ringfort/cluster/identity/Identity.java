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
    /** In format 1 no node replaces another. */
    public static final int FORMAT = 2;

    public Identity enrolled(Enrollment decision) {
        return new Identity(id, datacenter, decision);
    }

    public void encode(Encoder out) {
        id.encode(out);
        out.text(datacenter).nullable(enrollment, Enrollment::encode);
    }

    public static Identity decode(Decoder in, int format) {
        return new Identity(HostId.decode(in), in.text(), in.nullable(from -> Enrollment.decode(from, format)));
    }
}
