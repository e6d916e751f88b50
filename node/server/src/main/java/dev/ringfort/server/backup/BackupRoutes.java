package dev.ringfort.server.backup;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;
import static java.util.Objects.requireNonNullElseGet;

import dev.ringfort.admin.BackupApi;
import dev.ringfort.admin.BackupInfo;
import dev.ringfort.admin.BackupLocation;
import dev.ringfort.admin.BackupName;
import dev.ringfort.admin.Errand;
import dev.ringfort.admin.Restored;
import dev.ringfort.admin.Snapshot;
import dev.ringfort.cluster.identity.ClusterId;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.Restoration;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.cluster.node.Node;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.schema.Table;
import dev.ringfort.server.archive.Archive;
import dev.ringfort.server.archive.BackupException;
import dev.ringfort.server.archive.Heading;
import dev.ringfort.server.archive.Inventory;
import dev.ringfort.server.archive.SnapshotFolder;
import dev.ringfort.server.http.Refusal;
import dev.ringfort.server.http.Request;
import dev.ringfort.server.http.Response;
import dev.ringfort.storage.store.NoSuchTableException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Answers the requests of {@link BackupApi}. Safe on any thread that may wait. */
public final class BackupRoutes implements AutoCloseable {
    private final Node node;
    private final SnapshotFolder snapshots;
    private final Uploads uploads;
    private final Loads loads;
    private final Sweeps sweeps = new Sweeps();

    public BackupRoutes(Node node, Path dataFolder) {
        this.node = node;
        snapshots = new SnapshotFolder(dataFolder.resolve("snapshots"));
        uploads = new Uploads(node.id());
        loads = new Loads(node, dataFolder.resolve("restored"));
    }

    public Response answer(Request request, Cluster cluster) {
        try {
            return switch (request.path()) {
                case BackupApi.SNAPSHOTS -> snapshots(request, cluster);
                case BackupApi.RESTORE -> restore(request, cluster);
                default -> post(request, cluster);
            };
        } catch (RuntimeException thrown) {
            throw switch (Futures.cause(thrown)) {
                case BackupException e ->
                    new Refusal(e.isPassing() ? HTTP_UNAVAILABLE : HTTP_CONFLICT, String.valueOf(e.getMessage()));
                case UncheckedIOException e -> new Refusal(HTTP_CONFLICT, String.valueOf(e.getMessage()));
                case NoSuchTableException _ -> new Refusal(HTTP_UNAVAILABLE, "the schema has just changed");
                default -> thrown;
            };
        }
    }

    @Override
    public void close() {
        uploads.cancel();
        loads.cancel();
        sweeps.close();
    }

    private Response post(Request request, Cluster cluster) {
        request.requireMethod("POST");
        return switch (request.path()) {
            case BackupApi.LIST ->
                Response.json(new BackupInfo.Report(at(request.json(BackupLocation.class), Archive::list)));
            case BackupApi.BEGIN -> inArchive(request, (archive, backup) -> begin(archive, backup, cluster));
            case BackupApi.FINISH ->
                inArchive(
                        request,
                        (archive, backup) ->
                                archive.finish(backup.name()).info(backup.name(), BackupInfo.State.COMPLETE));
            case BackupApi.VERIFY ->
                inArchive(
                        request,
                        (archive, backup) ->
                                archive.verify(backup.name()).info(backup.name(), BackupInfo.State.COMPLETE));
            case BackupApi.DELETE -> delete(request.json(BackupName.class));
            case BackupApi.PIN -> pin(request.json(Errand.class), cluster);
            case BackupApi.UPLOAD -> upload(request.json(Errand.class));
            case BackupApi.PROGRESS ->
                Response.json(uploads.job(
                        required(request.json(BackupName.class).id(), "id"),
                        cluster.metadata().members().keySet()));
            case BackupApi.LOAD -> load(request.json(Errand.class), cluster.metadata());
            case BackupApi.OPEN -> open(request.json(Errand.class), cluster);
            default -> throw new Refusal(HTTP_NOT_FOUND, "the admin API has nothing at " + request.path());
        };
    }

    private Response snapshots(Request request, Cluster cluster) {
        request.requireMethod("GET", "POST", "DELETE");
        return switch (request.method()) {
            case "GET" -> Response.json(new BackupInfo.Report(snapshots.list(node.id())));
            case "POST" -> Response.json(snapshot(request.json(Snapshot.class), cluster));
            default -> {
                String name = request.parameter(BackupApi.NAME).orElse("");
                if (snapshots.list(node.id()).stream()
                        .noneMatch(each -> each.name().equals(name))) {
                    throw new Refusal(HTTP_NOT_FOUND, "this node has no snapshot " + name);
                }
                snapshots.clear(name);
                yield Response.DONE;
            }
        };
    }

    private BackupInfo snapshot(Snapshot wanted, Cluster cluster) {
        Metadata metadata = cluster.metadata();
        Schema schema = wanted.keyspaces().isEmpty() ? metadata.schema() : Schema.EMPTY;
        for (String name : wanted.keyspaces()) {
            schema = schema.with(metadata.schema()
                    .keyspace(name)
                    .orElseThrow(() -> new Refusal(HTTP_NOT_FOUND, "there is no keyspace " + name)));
        }
        node.store()
                .maintenance()
                .flush(schema.stored().stream().map(Table::id).collect(Collectors.toSet()))
                .join();
        try (Pinned pinned = Pinned.of(node, cluster, metadata.withSchema(schema))) {
            return snapshots.take(wanted.name(), pinned.metadata(), node.id(), pinned.pins());
        }
    }

    private static BackupInfo begin(Archive archive, BackupName backup, Cluster cluster) {
        ClusterId own = cluster.metadata().cluster();
        BackupInfo found = archive.begin(
                backup.name(), new Heading(requireNonNullElseGet(backup.id(), UUID::randomUUID), own, Instant.now()));
        boolean mayGoOn =
                backup.id() != null ? backup.id().equals(found.id()) : found.state() == BackupInfo.State.INCOMPLETE;
        if (!mayGoOn
                || (found.state() != BackupInfo.State.COMPLETE && !own.value().equals(found.clusterId()))) {
            throw BackupException.because(
                    "there is another backup named %s at %s; choose a new name", backup.name(), backup.location());
        }
        return found;
    }

    private Response pin(Errand errand, Cluster cluster) {
        Metadata metadata = cluster.metadata();
        requireUnchanged(errand, metadata, Collections.max(List.of(metadata.placementEpoch(), metadata.schemaEpoch())));
        uploads.hold(required(errand.attempt(), "attempt"), Pinned.of(node, cluster, metadata));
        return Response.DONE;
    }

    private Response upload(Errand errand) {
        uploads.start(errand.backup(), required(errand.backup().id(), "id"), required(errand.attempt(), "attempt"));
        return Response.DONE;
    }

    private Response delete(BackupName backup) {
        try (var archive = new Archive(backup.location())) {
            archive.delete(backup.name(), backup.id());
        }
        sweeps.sweep(backup.location());
        return Response.DONE;
    }

    private static Response restore(Request request, Cluster cluster) {
        request.requireMethod("GET", "POST");
        if (request.method().equals("POST")) {
            BackupName backup = request.json(BackupName.class);
            Inventory manifest = at(backup.location(), archive -> {
                Inventory found = archive.manifest(backup.name());
                archive.requireFiles(backup.name(), found);
                return found;
            });
            cluster.change(new RestoreSteps(backup.name(), manifest)::begin).join();
        }
        Restoration restoration = cluster.metadata().restoration();
        return Response.json(
                restoration == null ? Restored.NEVER : new Restored(restoration.name(), restoration.done()));
    }

    private Response load(Errand errand, Metadata metadata) {
        requireRestoring(errand, metadata);
        if (!metadata.isRestoring()) {
            throw BackupException.forNow("the restore has just ended");
        }
        return Response.json(loads.advance(errand.backup(), metadata));
    }

    private static Response open(Errand errand, Cluster cluster) {
        String name = errand.backup().name();
        var steps = new RestoreSteps(name, at(errand.backup().location(), archive -> archive.manifest(name)));
        cluster.change(metadata -> {
                    requireRestoring(errand, metadata);
                    return steps.open(metadata);
                })
                .join();
        return Response.DONE;
    }

    private static void requireRestoring(Errand errand, Metadata metadata) {
        requireUnchanged(errand, metadata, metadata.placementEpoch());
        if (metadata.restoration() == null) {
            throw BackupException.because("no restore has begun");
        }
    }

    /** That the node has the version by which the members were chosen, and that the change which matters is no later. */
    private static void requireUnchanged(Errand errand, Metadata metadata, Epoch change) {
        var seen = new Epoch((int) errand.epoch().generation(), errand.epoch().number());
        if (metadata.epoch().isBefore(seen) || seen.isBefore(change) || metadata.move() != null) {
            throw BackupException.forNow("the ring or the schema has just changed");
        }
    }

    private static UUID required(@Nullable UUID value, String name) {
        return Optional.ofNullable(value).orElseThrow(() -> new Refusal(HTTP_BAD_REQUEST, name + " is missing"));
    }

    private static Response inArchive(Request request, BiFunction<Archive, BackupName, BackupInfo> work) {
        BackupName backup = request.json(BackupName.class);
        return Response.json(at(backup.location(), archive -> work.apply(archive, backup)));
    }

    private static <T> T at(BackupLocation location, Function<Archive, T> work) {
        try (var archive = new Archive(location)) {
            return work.apply(archive);
        }
    }
}
