package dev.ringfort.operator.resource;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a user asks of a role. */
@ValidationRule(
        value = "self.cluster == oldSelf.cluster",
        fieldPath = ".cluster",
        message = "a role cannot move to another cluster; create another Role")
public record RoleSpec(
        @Required
        @Size(min = 1, max = 63)
        @Pattern("^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$")
        @JsonPropertyDescription(
                "The name of a Cluster in this namespace. It need not exist yet. It cannot be changed.")
        String cluster,

        @Size(min = 1, max = 128)
        @Pattern("^[^\\p{Cc}\\p{Z}]([^\\p{Cc}]*[^\\p{Cc}\\p{Z}])?$")
        @JsonPropertyDescription(
                "The name that CQL sees, if not the resource's own. Case matters. A change drops the role of the old name.")
        @Nullable
        String name,

        @JsonPropertyDescription(
                "Whether it may log in. The default is true. With false, its open connections are refused too.")
        @Nullable
        Boolean login,

        @Size(min = 1, max = 253)
        @Pattern("^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$")
        @JsonPropertyDescription(
                "A Secret in this namespace whose key 'password' is the role's. It needs the label ringfort.dev/password-for with this resource's name. By default one is generated.")
        @Nullable
        String passwordSecretName,

        @Size(min = 1, max = 63)
        @JsonPropertyDescription("The datacenter that the published Secret leads to. By default the Cluster's first.")
        @Nullable
        String datacenter,

        @Size(max = 50)
        @JsonPropertyDescription("All that it may do. The keyspaces and tables need not exist yet.")
        @Nullable
        List<Grant> grants) {
    /** In place of a keyspace's name. */
    public static final String EVERY_KEYSPACE = "*";

    /** ALL is each of the others that means something where it is granted. */
    public enum Permission {
        SELECT,
        MODIFY,
        CREATE,
        ALTER,
        DROP,
        AUTHORIZE,
        ALL
    }

    @ValidationRule(
            value = "!has(self.table) || self.keyspace != '*'",
            message = "a table needs the name of its keyspace")
    @ValidationRule(
            value = "!has(self.table) || !('CREATE' in self.permissions)",
            message = "CREATE is granted on a keyspace, not on a table")
    public record Grant(
            @Required
            @Size(min = 1, max = 48)
            @Pattern("^([A-Za-z0-9_]+|\\*)$")
            @JsonPropertyDescription("The keyspace's name in CQL, or '*' for all. Case matters.")
            String keyspace,

            @Size(min = 1, max = 222)
            @Pattern("^[A-Za-z0-9_]+$")
            @JsonPropertyDescription("One table of it. By default the keyspace with all its tables.")
            @Nullable
            String table,

            @Required
            @Size(min = 1, max = 7)
            @JsonPropertyDescription("Any of SELECT, MODIFY, CREATE, ALTER, DROP, AUTHORIZE and ALL.")
            List<Permission> permissions) {}
}
