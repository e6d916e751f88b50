package dev.ringfort.server.admin;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import dev.ringfort.admin.AdminApi;
import dev.ringfort.admin.BackupApi;
import dev.ringfort.admin.KeyspaceSettings;
import dev.ringfort.admin.ManagedGroup;
import dev.ringfort.admin.NodeInfo;
import dev.ringfort.admin.TableSelection;
import dev.ringfort.cluster.healing.NotHealedException;
import dev.ringfort.cluster.identity.ClusterId;
import dev.ringfort.cluster.identity.Enrollment;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.StartupException;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.MetadataUnavailableException;
import dev.ringfort.cluster.metadata.MoveRefusedException;
import dev.ringfort.cluster.metadata.RecoveryRefusedException;
import dev.ringfort.cluster.metadatalog.Recovered;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.cluster.node.Node;
import dev.ringfort.cluster.policy.Workloads;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.cql.api.Hasher;
import dev.ringfort.cql.plan.Catalog;
import dev.ringfort.server.backup.BackupRoutes;
import dev.ringfort.server.http.Refusal;
import dev.ringfort.server.http.Request;
import dev.ringfort.server.http.Response;
import dev.ringfort.server.login.Logins;
import dev.ringfort.server.tls.NodeTls;
import dev.ringfort.storage.sstable.DamagedFileException;
import dev.ringfort.storage.store.Loss;
import dev.ringfort.storage.store.LostDataException;
import dev.ringfort.storage.store.WriteRefusedException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Answers the requests of {@link AdminApi}. Safe on any thread that may wait. */
public final class AdminRoutes {
    private final Node node;
    private final Host host;
    private final Doorkeeper doorkeeper;
    private final BackupRoutes backups;

    /**
     * The process around the node.
     *
     * @param stopServing returns once the CQL port is closed
     */
    public record Host(
            String version,
            @Nullable String instance,
            @Nullable NodeTls tls,
            Hasher hasher,
            RandomGenerator random,
            Runnable stopServing) {}

    public AdminRoutes(Node node, Host host, Logins logins, BackupRoutes backups) {
        this.backups = backups;
        this.node = node;
        this.host = host;
        this.doorkeeper = new Doorkeeper(logins, node::roles);
    }

    public Response answer(Request request) {
        Forgery.refuse(request);
        doorkeeper.requireAdministrator(request);
        try {
            return route(request);
        } catch (CompletionException wrapped) {
            throw switch (Futures.cause(wrapped)) {
                case Refusal refusal -> refusal;
                case MetadataUnavailableException e -> new Refusal(HTTP_UNAVAILABLE, String.valueOf(e.getMessage()));
                case RecoveryRefusedException e -> new Refusal(HTTP_CONFLICT, String.valueOf(e.getMessage()));
                case MoveRefusedException e ->
                    new Refusal(e.isPassing() ? HTTP_UNAVAILABLE : HTTP_CONFLICT, String.valueOf(e.getMessage()));
                case NotHealedException e -> new Refusal(HTTP_UNAVAILABLE, String.valueOf(e.getMessage()));
                case WriteRefusedException e -> new Refusal(HTTP_UNAVAILABLE, String.valueOf(e.getMessage()));
                case DamagedFileException e -> new Refusal(HTTP_UNAVAILABLE, String.valueOf(e.getMessage()));
                case LostDataException e -> new Refusal(HTTP_UNAVAILABLE, String.valueOf(e.getMessage()));
                case UncheckedIOException e -> new Refusal(HTTP_UNAVAILABLE, String.valueOf(e.getMessage()));
                default -> wrapped;
            };
        }
    }

    private Response route(Request request) {
        String path = request.path();
        if (path.startsWith(AdminApi.KEYSPACES)) {
            return keyspace(request, path.substring(AdminApi.KEYSPACES.length()));
        }
        if (path.startsWith(BackupApi.ROOT)) {
            return backups.answer(request, cluster());
        }
        return switch (path) {
            case AdminApi.NODE -> info(request);
            case AdminApi.ENROLLMENT -> enroll(request);
            case AdminApi.RING -> ring(request);
            case AdminApi.TOKENS -> members().tokens(request);
            case AdminApi.ENDPOINTS -> members().endpoints(request);
            case AdminApi.AVAILABILITY -> new KeyRoutes(node, cluster()).availability(request);
            case AdminApi.ALL_KEYSPACES -> new KeyRoutes(node, cluster()).keyspaces(request);
            case AdminApi.DECOMMISSION -> members().decommission(request);
            case AdminApi.STAY -> members().stay(request);
            case AdminApi.REMOVE -> members().remove(request);
            case AdminApi.CLEANUP -> members().cleanUp(request);
            case AdminApi.THROUGHPUT -> members().throughput(request);
            case AdminApi.ROLES -> roles().managed(request);
            case AdminApi.SUPERUSER -> roles().resetSuperuser(request);
            case AdminApi.WORKLOAD_GROUPS -> workloadGroups(request);
            case AdminApi.DRAIN -> drain(request);
            case AdminApi.RECOVER_METADATA -> recoverMetadata(request);
            case AdminApi.FLUSH -> maintain(request, node.store().maintenance()::flush);
            case AdminApi.COMPACT -> maintain(request, node.store().maintenance()::compact);
            case AdminApi.VERIFY -> examine(request, node.store().maintenance()::verify);
            case AdminApi.SCRUB -> examine(request, tables -> node.convergence().scrub(tables));
            case AdminApi.TABLE_STATS -> Response.json(storage().tables(selected(request)));
            case AdminApi.COMPACTIONS -> compactions(request);
            case AdminApi.REPAIR -> repair(request);
            case AdminApi.DISCARD_HINTS -> discardHints(request);
            default ->
                StatusPage.answer(request)
                        .orElseThrow(() -> new Refusal(HTTP_NOT_FOUND, "the admin API has nothing at " + path));
        };
    }

    private Response info(Request request) {
        request.requireMethod("GET");
        // Read before the enrollment, so that a node which is no longer empty always shows its cluster.
        NodeInfo.State state = NodeInfo.State.valueOf(node.state().name());
        Optional<Enrollment> enrollment = node.enrollment();
        return Response.json(new NodeInfo(
                node.id().value(),
                state,
                enrollment.map(enrolled -> enrolled.cluster().value()).orElse(null),
                node.datacenter(),
                enrollment.map(Enrollment::rack).orElse(null),
                host.version(),
                host.instance(),
                host.tls() == null ? null : host.tls().credentials().fingerprint()));
    }

    private Response enroll(Request request) {
        request.requireMethod("POST");
        var wanted = request.json(dev.ringfort.admin.Enrollment.class);
        if (!wanted.hostId().equals(node.id().value())) {
            throw new Refusal(
                    HTTP_CONFLICT,
                    "the enrollment is for node %s, but this is node %s".formatted(wanted.hostId(), node.id()));
        }
        Enrollment.Action action = switch (wanted.mode()) {
            case FOUND -> Enrollment.Action.FOUND;
            case JOIN -> Enrollment.Action.JOIN;
        };
        try {
            node.enroll(new Enrollment(
                    new ClusterId(wanted.clusterId()),
                    wanted.rack(),
                    action,
                    wanted.replaces() == null ? null : new HostId(wanted.replaces())));
        } catch (StartupException e) {
            throw new Refusal(HTTP_CONFLICT, String.valueOf(e.getMessage()));
        }
        return Response.DONE;
    }

    private Response ring(Request request) {
        request.requireMethod("GET");
        Cluster cluster = cluster();
        Metadata metadata = cluster.metadata();
        Optional<Replication> replication = request.parameter(AdminApi.KEYSPACE)
                .map(name -> metadata.readReplication(ManagedKeyspaces.find(metadata.schema(), name)));
        return Response.json(new RingReport(node, cluster, metadata).ring(replication.orElse(null)));
    }

    private Response recoverMetadata(Request request) {
        request.requireMethod("POST");
        Cluster cluster = cluster();
        Recovered recovered = node.recoverMetadata().join();
        return Response.json(new RingReport(node, cluster, cluster.metadata()).after(recovered));
    }

    private Response keyspace(Request request, String name) {
        request.requireMethod("GET", "PUT", "DELETE");
        Cluster cluster = cluster();
        if (request.method().equals("GET")) {
            return Response.json(ManagedKeyspaces.settings(cluster.metadata().schema(), name));
        }
        Function<Metadata, Schema> change = request.method().equals("PUT")
                ? ManagedKeyspaces.manage(name, request.json(KeyspaceSettings.class))
                : ManagedKeyspaces.letGo(
                        name, request.parameter(AdminApi.MANAGED_BY).orElse(""), drop(request));
        cluster.changeSchema(change).join();
        return Response.DONE;
    }

    private Response workloadGroups(Request request) {
        request.requireMethod("GET", "PUT");
        Cluster cluster = cluster();
        if (request.method().equals("GET")) {
            return Response.json(ManagedGroups.shown(cluster.metadata().workloads()));
        }
        UnaryOperator<Workloads> change = ManagedGroups.manage(request.json(ManagedGroup.All.class));
        cluster.change(metadata -> metadata.withWorkloads(change.apply(metadata.workloads())))
                .join();
        return Response.DONE;
    }

    private static boolean drop(Request request) {
        return switch (request.parameter(AdminApi.DROP).orElse("")) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new Refusal(HTTP_BAD_REQUEST, "the parameter " + AdminApi.DROP + " must be true or false");
        };
    }

    private Response maintain(Request request, Function<Set<TableId>, CompletableFuture<Void>> work) {
        work.apply(selectedIds(request)).join();
        return Response.DONE;
    }

    private Response examine(Request request, Function<Set<TableId>, CompletableFuture<List<Loss>>> work) {
        List<Loss> losses = work.apply(selectedIds(request)).join();
        return Response.json(storage().damage(losses));
    }

    private Response compactions(Request request) {
        request.requireMethod("GET");
        return Response.json(storage().compactions());
    }

    private Response repair(Request request) {
        request.requireMethod("GET", "POST");
        StorageReports names = storage();
        if (request.method().equals("GET")) {
            return Response.json(names.repairs(
                    node.convergence().repairProgress().join().stream().toList()));
        }
        boolean full =
                request.parameter(AdminApi.FULL).map(Boolean::parseBoolean).orElse(false);
        return Response.json(names.repairs(
                node.convergence().repair(selectedIds(request), full).join()));
    }

    private Response discardHints(Request request) {
        request.requireMethod("POST");
        var _ = cluster();
        node.convergence().discardHints().join();
        return Response.DONE;
    }

    private Response drain(Request request) {
        request.requireMethod("POST");
        host.stopServing().run();
        return maintain(request, node.store().maintenance()::flush);
    }

    private MemberRoutes members() {
        return new MemberRoutes(cluster(), node.movement());
    }

    private RoleRoutes roles() {
        return new RoleRoutes(cluster(), host.hasher(), host.random());
    }

    private StorageReports storage() {
        return new StorageReports(cluster().metadata().schema(), node.store());
    }

    private Set<TableId> selectedIds(Request request) {
        return selected(request).stream().map(Table::id).collect(Collectors.toSet());
    }

    private Collection<Table> selected(Request request) {
        request.requireMethod("POST");
        TableSelection selection = request.hasBody() ? request.json(TableSelection.class) : TableSelection.ALL;
        return select(cluster().metadata().schema(), selection);
    }

    private static Collection<Table> select(Schema schema, TableSelection selection) {
        if (selection.keyspace() == null) {
            return schema.stored();
        }
        if (Catalog.isReserved(selection.keyspace())) {
            // System tables are computed when they are read, so nothing of them is stored.
            return List.of();
        }
        Keyspace keyspace = ManagedKeyspaces.find(schema, selection.keyspace());
        if (selection.tables().isEmpty()) {
            return keyspace.stored();
        }
        return selection.tables().stream()
                .map(name -> ManagedKeyspaces.table(keyspace, name))
                .toList();
    }

    private Cluster cluster() {
        return node.cluster()
                .orElseThrow(() -> new Refusal(HTTP_UNAVAILABLE, "this node is not a member of a cluster yet"));
    }
}
