package dev.ringfort.server.admin;

import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;

import dev.ringfort.admin.AdminApi;
import dev.ringfort.admin.Decommission;
import dev.ringfort.admin.Members;
import dev.ringfort.admin.Throughput;
import dev.ringfort.admin.Tokens;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.movement.Movement;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.cluster.ring.Ring;
import dev.ringfort.server.http.Refusal;
import dev.ringfort.server.http.Request;
import dev.ringfort.server.http.Response;
import java.util.Comparator;
import java.util.List;

/** The requests about who is in the ring and who holds what, for a node that has a cluster. Safe on any thread that may wait. */
record MemberRoutes(Cluster cluster, Movement movement) {
    Response decommission(Request request) {
        request.requireMethod("POST");
        Decommission wanted = request.json(Decommission.class);
        if (!wanted.hostId().equals(cluster.self().value())) {
            throw new Refusal(
                    HTTP_CONFLICT,
                    "the decommission is for node %s, but this is node %s".formatted(wanted.hostId(), cluster.self()));
        }
        movement.decommission(wanted.force()).join();
        return Response.DONE;
    }

    Response stay(Request request) {
        movement.stay(members(request)).join();
        return Response.DONE;
    }

    Response remove(Request request) {
        movement.remove(
                        members(request),
                        request.parameter(AdminApi.FORCE)
                                .map(Boolean::parseBoolean)
                                .orElse(false))
                .join();
        return Response.DONE;
    }

    Response cleanUp(Request request) {
        request.requireMethod("POST");
        movement.cleanUp().join();
        return Response.DONE;
    }

    Response throughput(Request request) {
        request.requireMethod("GET", "PUT");
        if (request.method().equals("PUT")) {
            movement.limitStreaming(request.json(Throughput.class).bytesPerSecond());
        }
        return Response.json(new Throughput(movement.streamLimit()));
    }

    Response tokens(Request request) {
        request.requireMethod("GET");
        return Response.json(new Tokens(cluster.metadata().readMembers().stream()
                .flatMap(member -> member.tokens().stream()
                        .map(token ->
                                new Tokens.Owned(token.value(), member.id().value())))
                .sorted(Comparator.comparingLong(Tokens.Owned::token))
                .toList()));
    }

    Response endpoints(Request request) {
        request.requireMethod("GET");
        Metadata metadata = cluster.metadata();
        TypedKey key = TypedKey.of(request, metadata.schema());
        Ring ring = Ring.of(metadata.readMembers().stream().map(Member::asOwner).toList());
        return Response.json(new Members(ring.replicas(key.token(), metadata.readReplication(key.keyspace())).stream()
                .map(owner -> owner.id().value())
                .toList()));
    }

    private List<HostId> members(Request request) {
        request.requireMethod("POST");
        List<HostId> named =
                request.json(Members.class).hostIds().stream().map(HostId::new).toList();
        Metadata metadata = cluster.metadata();
        for (HostId id : named) {
            if (!metadata.members().containsKey(id) && !metadata.hasDeparted(id)) {
                throw new Refusal(
                        HTTP_NOT_FOUND,
                        "the cluster has no member " + id + "; `ringfort admin status` shows the host ids");
            }
        }
        return named;
    }
}
