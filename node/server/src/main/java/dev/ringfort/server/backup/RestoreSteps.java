package dev.ringfort.server.backup;

import static java.util.Objects.requireNonNull;

import dev.ringfort.cluster.access.Role;
import dev.ringfort.cluster.access.Roles;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.Restoration;
import dev.ringfort.cluster.policy.WorkloadGroup;
import dev.ringfort.cluster.policy.Workloads;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.schema.Table;
import dev.ringfort.server.archive.BackupException;
import dev.ringfort.server.archive.Inventory;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The two changes of metadata that a restore makes. Between them the nodes load their data and refuse clients. */
record RestoreSteps(String name, Inventory backup) {
    /** Creates the tables, without their views, and closes the cluster. */
    Metadata begin(Metadata metadata) {
        Restoration earlier = metadata.restoration();
        if (earlier != null) {
            requireSame(earlier);
            return metadata;
        }
        if (metadata.cluster().equals(backup.heading().cluster())) {
            throw BackupException.because(
                    "backup %s is of this very cluster, and can only be restored into a new one", name);
        }
        if (!metadata.schema().tables().isEmpty()) {
            throw BackupException.because(
                    "backup %s can only be restored into a cluster without tables, and this one has %s",
                    name, metadata.schema().tables().getFirst().qualifiedName());
        }
        Schema schema = metadata.schema();
        for (Keyspace keyspace : backup.metadata().schema().keyspaces().values()) {
            // A keyspace that was made beforehand says where the data is to go.
            Keyspace made = metadata.schema().keyspaces().get(keyspace.name());
            Keyspace restored = keyspace.withReplication(made == null ? fitted(keyspace, metadata) : made.replication())
                    .withManagedBy(made == null ? null : made.managedBy());
            if (!restored.tables().isEmpty()
                    && restored.replication() instanceof Replication.ByDatacenter byName
                    && metadata.datacenters().stream().allMatch(datacenter -> byName.factorIn(datacenter) == 0)) {
                throw BackupException.because(
                        "keyspace %s of backup %s would have no replica in the datacenters %s. Name a datacenter as in the backup, or first create the keyspace with the replication that it is to have",
                        keyspace.name(), name, metadata.datacenters());
            }
            for (Table view : views(keyspace).toList()) {
                restored = restored.without(view.name());
            }
            schema = schema.with(restored);
        }
        return metadata.withSchema(schema)
                .withRestoration(new Restoration(backup.heading().id(), name, false));
    }

    /** Adds the views, to be built, and the roles and workload groups, and opens the cluster. What it has of those already stays. */
    Metadata open(Metadata metadata) {
        Restoration restoration = requireNonNull(metadata.restoration());
        requireSame(restoration);
        if (restoration.done()) {
            return metadata;
        }
        Schema schema = metadata.schema();
        for (Table view : backup.metadata().schema().keyspaces().values().stream()
                .flatMap(RestoreSteps::views)
                .toList()) {
            schema = schema.with(schema.keyspace(view.keyspace())
                    .orElseThrow()
                    .with(view.withView(requireNonNull(view.view()).asBuilt(false))));
        }
        return metadata.withSchema(schema)
                .withRoles(roles(metadata.roles()))
                .withWorkloads(workloads(metadata.workloads()))
                .withRestoration(restoration.asDone());
    }

    /** Two backups of one cluster have the same tables' ids, so their rows would mix. */
    void requireSame(Restoration restoration) {
        if (!restoration.backup().equals(backup.heading().id())) {
            throw BackupException.because(
                    "this cluster %s another backup, named %s. Restore %s into a new one",
                    restoration.done() ? "was restored from" : "has begun to restore", restoration.name(), name);
        }
    }

    /** The resources of the old cluster own nothing here; those of this one adopt what they name. */
    private Roles roles(Roles present) {
        Roles all = present;
        for (Role role : backup.metadata().roles().byName().values()) {
            all = present.find(role.name()).isPresent() ? all : all.with(role.ownedBy(null));
        }
        return all;
    }

    private Workloads workloads(Workloads present) {
        Workloads all = Workloads.INITIAL;
        for (WorkloadGroup group : backup.metadata().workloads().byName().values()) {
            all = all.with(new WorkloadGroup(
                    group.name(),
                    group.consistency(),
                    group.maxStaleness(),
                    group.forbiddenLevels(),
                    group.roles(),
                    false));
        }
        for (WorkloadGroup group : present.byName().values()) {
            all = group.equals(WorkloadGroup.named(Workloads.DEFAULT)) ? all : all.with(group);
        }
        return all;
    }

    private static Stream<Table> views(Keyspace keyspace) {
        return keyspace.tables().values().stream().filter(Table::isView);
    }

    /** Without the datacenters that this cluster lacks. */
    private static Replication fitted(Keyspace keyspace, Metadata metadata) {
        if (!(keyspace.replication() instanceof Replication.ByDatacenter(var factors))) {
            return keyspace.replication();
        }
        var left = new TreeMap<>(factors);
        left.keySet().retainAll(metadata.datacenters());
        return new Replication.ByDatacenter(left);
    }
}
