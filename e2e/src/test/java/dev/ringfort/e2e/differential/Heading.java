package dev.ringfort.e2e.differential;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.detach.AttachmentPoint;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.codec.TypeCodec;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import com.datastax.oss.driver.internal.core.type.DataTypeHelper;
import com.datastax.oss.protocol.internal.response.result.RawType;
import com.datastax.oss.protocol.internal.response.result.RowsMetadata;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** The name and type of a column or a marker. */
record Heading(String name, RawType type) {
    static List<Heading> of(RowsMetadata metadata) {
        return metadata.columnSpecs.stream()
                .map(column -> new Heading(column.name, column.type))
                .toList();
    }

    /**
     * Lists of lists of the bytes of scalars. Two values are then equal if their bytes are, except that the protocol lets
     * a tuple or a user type leave out null fields at its end.
     */
    static Object takenApart(RawType type, ByteBuffer bytes) {
        if (bytes == null || !bytes.hasRemaining()) {
            return bytes;
        }
        ByteBuffer in = bytes.duplicate();
        return switch (type) {
            case RawType.RawList list -> parts(List.of(list.elementType), in.getInt(), in);
            case RawType.RawSet set -> parts(List.of(set.elementType), in.getInt(), in);
            case RawType.RawMap map -> parts(List.of(map.keyType, map.valueType), in.getInt(), in);
            case RawType.RawTuple tuple -> parts(tuple.fieldTypes, 1, in);
            case RawType.RawUdt user -> parts(user.fields.values(), 1, in);
            default -> bytes;
        };
    }

    String show(ByteBuffer bytes) {
        String hex = TypeCodecs.BLOB.format(bytes);
        try {
            TypeCodec<Object> codec = CodecRegistry.DEFAULT.codecFor(driverType());
            return bytes == null || !bytes.hasRemaining() ? hex : codec.format(codec.decode(bytes, ProtocolVersion.V5));
        } catch (RuntimeException unreadable) {
            return hex;
        }
    }

    @Override
    public String toString() {
        return name + " "
                + (type instanceof RawType.RawCustom custom
                        ? custom.className
                        : driverType().asCql(false, true));
    }

    private DataType driverType() {
        return DataTypeHelper.fromProtocolSpec(type, AttachmentPoint.NONE);
    }

    private static List<Object> parts(Collection<RawType> types, int times, ByteBuffer in) {
        List<Object> parts = new ArrayList<>();
        for (int i = 0; i < times; i++) {
            for (RawType type : types) {
                int length = in.hasRemaining() ? in.getInt() : -1;
                parts.add(length < 0 ? null : takenApart(type, in.slice(in.position(), length)));
                in.position(in.position() + Math.max(length, 0));
            }
        }
        parts.add(in.slice());
        return parts;
    }
}
