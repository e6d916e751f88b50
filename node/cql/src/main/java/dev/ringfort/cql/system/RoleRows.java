package dev.ringfort.cql.system;

import dev.ringfort.cluster.access.Role;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.core.type.Numbers;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rows of {@code system_auth}. They never show a password's hash. */
record RoleRows(Cluster cluster) {
    void roles(Rows rows) {
        all().forEach(role -> {
            var fields = new Rows.Fields()
                    .text("role", role.name())
                    .bytes("can_login", Numbers.of(role.entry().login() ? 1 : 0, 1))
                    .bytes("is_superuser", Numbers.of(role.entry().superuser() ? 1 : 0, 1));
            rows.add(role.memberOf().isEmpty() ? fields : fields.set("member_of", List.copyOf(role.memberOf())));
        });
    }

    void members(Rows rows) {
        all().forEach(role -> role.memberOf()
                .forEach(group -> rows.add(new Rows.Fields().text("role", group).text("member", role.name()))));
    }

    void permissions(Rows rows) {
        all().forEach(role -> role.grants().stream()
                .collect(Collectors.groupingBy(
                        grant -> grant.resource().path(),
                        Collectors.mapping(grant -> grant.permission().name(), Collectors.toList())))
                .forEach((resource, permissions) -> rows.add(new Rows.Fields()
                        .text("role", role.name())
                        .text("resource", resource)
                        .set("permissions", permissions))));
    }

    private Stream<Role> all() {
        return cluster.metadata().roles().stream();
    }
}
