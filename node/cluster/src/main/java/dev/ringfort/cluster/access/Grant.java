package dev.ringfort.cluster.access;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** One permission on one resource. */
public record Grant(Resource resource, Permission permission) implements Comparable<Grant> {
    private static final Comparator<Grant> ORDER =
            Comparator.comparing(Grant::resource).thenComparing(Grant::permission);

    public static List<Grant> of(Resource resource, Collection<Permission> permissions) {
        return permissions.stream().map(each -> new Grant(resource, each)).toList();
    }

    @Override
    public int compareTo(Grant other) {
        return ORDER.compare(this, other);
    }

    void encode(Encoder out) {
        out.constant(resource.kind())
                .text(resource.keyspace())
                .text(resource.name())
                .constant(permission);
    }

    static Grant decode(Decoder in) {
        return new Grant(
                new Resource(in.constant(Resource.Kind.class), in.text(), in.text()), in.constant(Permission.class));
    }
}
