package dev.ringfort.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringfort.admin.AdminException.Refused;
import dev.ringfort.admin.AdminException.Unanswered;
import dev.ringfort.admin.tls.Trust;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Calls the admin API of any number of nodes. Every call blocks for a bounded time; any thread may make one. */
public final class AdminClient implements AutoCloseable {
    private static final long MAX_ANSWER_BYTES = 16 << 20;

    /**
     * How long each kind of call may take.
     *
     * @param read to connect, and for a call that a node answers from memory
     * @param change for a call that waits for a disk or for the metadata's quorum
     * @param maintenance for a flush or a compaction, which takes as long as the data demands
     */
    public record Timeouts(Duration read, Duration change, Duration maintenance) {
        public static final Timeouts DEFAULT =
                new Timeouts(Duration.ofSeconds(5), Duration.ofSeconds(30), Duration.ofHours(24));
    }

    private final Timeouts timeouts;
    private final ClientSecurity security;
    private final HttpClient http;

    public AdminClient() {
        this(Timeouts.DEFAULT, ClientSecurity.NONE);
    }

    public AdminClient(Timeouts timeouts, ClientSecurity security) {
        this.timeouts = timeouts;
        this.security = security;
        HttpClient.Builder builder = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .connectTimeout(timeouts.read());
        this.http = (security.tls() == null ? builder : builder.sslContext(security.tls())).build();
    }

    public NodeInfo node(InetSocketAddress node) throws AdminException {
        return get(node, AdminApi.NODE, NodeInfo.class);
    }

    public void enroll(InetSocketAddress node, Enrollment enrollment) throws AdminException {
        call(node, "POST", AdminApi.ENROLLMENT, enrollment, timeouts.change());
    }

    public void decommission(InetSocketAddress node, Decommission decommission) throws AdminException {
        call(node, "POST", AdminApi.DECOMMISSION, decommission, timeouts.change());
    }

    /** Takes back a decommission. Any node may be asked. */
    public void stay(InetSocketAddress node, Members leaving) throws AdminException {
        call(node, "POST", AdminApi.STAY, leaving, timeouts.change());
    }

    /** Only for members that are gone for good: they can never return. Any node may be asked. */
    public void remove(InetSocketAddress node, Members lost, boolean force) throws AdminException {
        call(node, "POST", AdminApi.REMOVE + "?" + AdminApi.FORCE + "=" + force, lost, timeouts.change());
    }

    public void drain(InetSocketAddress node) throws AdminException {
        call(node, "POST", AdminApi.DRAIN, null, timeouts.maintenance());
    }

    public void cleanUp(InetSocketAddress node) throws AdminException {
        call(node, "POST", AdminApi.CLEANUP, null, timeouts.maintenance());
    }

    public Throughput throughput(InetSocketAddress node) throws AdminException {
        return get(node, AdminApi.THROUGHPUT, Throughput.class);
    }

    public void limitThroughput(InetSocketAddress node, Throughput limit) throws AdminException {
        call(node, "PUT", AdminApi.THROUGHPUT, limit, timeouts.read());
    }

    public Ring ring(InetSocketAddress node) throws AdminException {
        return get(node, AdminApi.RING, Ring.class);
    }

    /** The ring, with each member's share of one keyspace's data. */
    public Ring ring(InetSocketAddress node, String keyspace) throws AdminException {
        return get(node, AdminApi.RING + "?" + AdminApi.KEYSPACE + "=" + escape(keyspace), Ring.class);
    }

    public Tokens tokens(InetSocketAddress node) throws AdminException {
        return get(node, AdminApi.TOKENS, Tokens.class);
    }

    public Members endpoints(InetSocketAddress node, String keyspace, String table, String key) throws AdminException {
        String query = "?%s=%s&%s=%s&%s=%s"
                .formatted(
                        AdminApi.KEYSPACE, escape(keyspace), AdminApi.TABLE, escape(table), AdminApi.KEY, escape(key));
        return get(node, AdminApi.ENDPOINTS + query, Members.class);
    }

    /** Empty if there is no such keyspace. */
    public Optional<KeyspaceSettings> keyspace(InetSocketAddress node, String name) throws AdminException {
        return find(node, keyspacePath(name), KeyspaceSettings.class);
    }

    /** Creates or adopts the keyspace, and gives it the replication. */
    public void manageKeyspace(InetSocketAddress node, String name, KeyspaceSettings settings) throws AdminException {
        call(node, "PUT", keyspacePath(name), settings, timeouts.change());
    }

    /** Leaves the keyspace and its data to CQL. Succeeds if there is no such keyspace. */
    public void releaseKeyspace(InetSocketAddress node, String name, String managedBy) throws AdminException {
        deleteKeyspace(node, name, managedBy, false);
    }

    /** Drops the keyspace with all of its data. Succeeds if there is no such keyspace. */
    public void dropKeyspace(InetSocketAddress node, String name, String managedBy) throws AdminException {
        deleteKeyspace(node, name, managedBy, true);
    }

    public List<ManagedRole> managedRoles(InetSocketAddress node) throws AdminException {
        return get(node, AdminApi.ROLES, ManagedRole.Report.class).roles();
    }

    public void manageRole(InetSocketAddress node, ManagedRole.Wanted role) throws AdminException {
        call(node, "PUT", AdminApi.ROLES, role, timeouts.change());
    }

    /** Succeeds if the resource has no role. */
    public void dropRoleOf(InetSocketAddress node, String managedBy) throws AdminException {
        call(
                node,
                "DELETE",
                AdminApi.ROLES + "?" + AdminApi.MANAGED_BY + "=" + escape(managedBy),
                null,
                timeouts.change());
    }

    /** Empty if the node is of a version that has no workload groups. */
    public Optional<ManagedGroup.All> managedGroups(InetSocketAddress node) throws AdminException {
        return find(node, AdminApi.WORKLOAD_GROUPS, ManagedGroup.All.class);
    }

    /** Makes the managed workload groups exactly these. */
    public void manageGroups(InetSocketAddress node, ManagedGroup.All groups) throws AdminException {
        call(node, "PUT", AdminApi.WORKLOAD_GROUPS, groups, timeouts.change());
    }

    public void resetSuperuser(InetSocketAddress node, Account account) throws AdminException {
        call(node, "PUT", AdminApi.SUPERUSER, account, timeouts.change());
    }

    public void flush(InetSocketAddress node, TableSelection tables) throws AdminException {
        call(node, "POST", AdminApi.FLUSH, tables, timeouts.maintenance());
    }

    public void compact(InetSocketAddress node, TableSelection tables) throws AdminException {
        call(node, "POST", AdminApi.COMPACT, tables, timeouts.maintenance());
    }

    /** All damage that is known once the tables have been read through. */
    public List<Damage> verify(InetSocketAddress node, TableSelection tables) throws AdminException {
        return post(node, AdminApi.VERIFY, tables, Damage.Report.class).damage();
    }

    /** Gives up what no replica has intact, and returns it. */
    public List<Damage> scrub(InetSocketAddress node, TableSelection tables) throws AdminException {
        return post(node, AdminApi.SCRUB, tables, Damage.Report.class).damage();
    }

    public List<TableStats> tableStats(InetSocketAddress node, TableSelection tables) throws AdminException {
        return decode(node, call(node, "POST", AdminApi.TABLE_STATS, tables, timeouts.read()), TableStats.Report.class)
                .tables();
    }

    public List<Repair> repair(InetSocketAddress node, TableSelection tables, boolean full) throws AdminException {
        return post(node, AdminApi.REPAIR + "?" + AdminApi.FULL + "=" + full, tables, Repair.Report.class)
                .repairs();
    }

    public List<Repair> repairProgress(InetSocketAddress node) throws AdminException {
        return get(node, AdminApi.REPAIR, Repair.Report.class).repairs();
    }

    public void discardHints(InetSocketAddress node) throws AdminException {
        call(node, "POST", AdminApi.DISCARD_HINTS, null, timeouts.change());
    }

    public Compaction.Report compactions(InetSocketAddress node) throws AdminException {
        return get(node, AdminApi.COMPACTIONS, Compaction.Report.class);
    }

    /** Only for a quorum that is lost for good: the voters that the node cannot reach can never rejoin. */
    public MetadataRecovery recoverMetadata(InetSocketAddress node) throws AdminException {
        // It waits out silent nodes, several times if another recovery competes.
        Duration timeout = timeouts.change().multipliedBy(3);
        return decode(node, call(node, "POST", AdminApi.RECOVER_METADATA, null, timeout), MetadataRecovery.class);
    }

    @Override
    public void close() {
        http.shutdownNow();
    }

    private void deleteKeyspace(InetSocketAddress node, String name, String managedBy, boolean drop)
            throws AdminException {
        String query = "?" + AdminApi.MANAGED_BY + "=" + escape(managedBy) + "&" + AdminApi.DROP + "=" + drop;
        try {
            call(node, "DELETE", keyspacePath(name) + query, null, timeouts.change());
        } catch (Refused e) {
            if (!e.isNotFound()) {
                throw e;
            }
        }
    }

    /** For a call that takes as long as its data demands. */
    <T extends Record> T ask(InetSocketAddress node, String method, String path, @Nullable Record body, Class<T> type)
            throws AdminException {
        return decode(node, call(node, method, path, body, timeouts.maintenance()), type);
    }

    void tell(InetSocketAddress node, String method, String path, @Nullable Record body) throws AdminException {
        call(node, method, path, body, timeouts.maintenance());
    }

    <T extends Record> Optional<T> find(InetSocketAddress node, String path, Class<T> type) throws AdminException {
        try {
            return Optional.of(get(node, path, type));
        } catch (Refused e) {
            if (e.isNotFound()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private <T extends Record> T get(InetSocketAddress node, String path, Class<T> type) throws AdminException {
        return decode(node, call(node, "GET", path, null, timeouts.read()), type);
    }

    private <T extends Record> T post(InetSocketAddress node, String path, TableSelection tables, Class<T> type)
            throws AdminException {
        return decode(node, call(node, "POST", path, tables, timeouts.maintenance()), type);
    }

    private HttpResponse<byte[]> call(
            InetSocketAddress node, String method, String path, @Nullable Record body, Duration timeout)
            throws AdminException {
        HttpRequest.Builder request = HttpRequest.newBuilder(uri(node, path))
                .header("Content-Type", AdminJson.MEDIA_TYPE)
                .method(
                        method,
                        body == null ? BodyPublishers.noBody() : BodyPublishers.ofByteArray(AdminJson.encode(body)));
        if (security.account() != null) {
            request.header("Authorization", security.account().asBasic());
        }
        HttpResponse<byte[]> response = exchange(node, request.build(), timeout);
        if (response.statusCode() / 100 != 2) {
            throw new Refused(
                    response.statusCode(), decode(node, response, Failure.class).message());
        }
        return response;
    }

    /** Waits on the future because a request's own timeout ends with the headers, and a body can stall too. */
    private HttpResponse<byte[]> exchange(InetSocketAddress node, HttpRequest request, Duration timeout)
            throws Unanswered {
        var answer = http.sendAsync(request, BodyHandlers.limiting(BodyHandlers.ofByteArray(), MAX_ANSWER_BYTES));
        try {
            return answer.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new Unanswered("no answer from " + describe(node) + " within " + timeout.toMillis() + " ms", e);
        } catch (ExecutionException e) {
            throw new Unanswered(explain(node, e.getCause()), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Unanswered("interrupted while calling " + describe(node), e);
        } finally {
            answer.cancel(true);
        }
    }

    private String explain(InetSocketAddress node, @Nullable Throwable failure) {
        return switch (failure) {
            case ConnectException _ -> "cannot connect to " + describe(node) + "; is a node running there?";
            case SSLException e ->
                "no TLS with %s (%s); does it have the same --credentials?"
                        .formatted(describe(node), Trust.complaint(e));
            case null, default ->
                "no answer from " + describe(node) + ": " + failure
                        + (security.tls() == null ? "; if it uses TLS, give --credentials" : "");
        };
    }

    private static <T extends Record> T decode(InetSocketAddress node, HttpResponse<byte[]> response, Class<T> type)
            throws Unanswered {
        try {
            return AdminJson.decode(response.body(), type);
        } catch (IllegalArgumentException e) {
            throw new Unanswered(
                    "the answer of %s (HTTP %d) is %s".formatted(describe(node), response.statusCode(), e.getMessage()),
                    e);
        }
    }

    private URI uri(InetSocketAddress node, String path) throws Unanswered {
        if (security.tls() == null && (node.isUnresolved() || !node.getAddress().isLoopbackAddress())) {
            throw new Unanswered(
                    "beyond loopback, as at " + describe(node) + ", a node needs TLS; give --credentials", null);
        }
        try {
            return new URI(new URI(
                            security.tls() == null ? "http" : "https",
                            null,
                            node.getHostString(),
                            node.getPort(),
                            null,
                            null,
                            null)
                    + path);
        } catch (URISyntaxException e) {
            throw new Unanswered("'" + node.getHostString() + "' is not a host name or an address", e);
        }
    }

    private static String keyspacePath(String name) {
        return AdminApi.KEYSPACES + escape(name);
    }

    /** A plus sign means a space only in a query, while %20 does everywhere. */
    static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    private static String describe(InetSocketAddress node) {
        return node.getHostString() + ":" + node.getPort();
    }
}
