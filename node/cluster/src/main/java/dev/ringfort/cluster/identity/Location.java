package dev.ringfort.cluster.identity;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;

public record Location(String datacenter, String rack) {
    public void encode(Encoder out) {
        out.text(datacenter).text(rack);
    }

    public static Location decode(Decoder in) {
        return new Location(in.text(), in.text());
    }
}
