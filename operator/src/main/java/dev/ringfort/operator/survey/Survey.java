package dev.ringfort.operator.survey;

import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.NodeInfo;
import dev.ringfort.admin.Ring;
import dev.ringfort.admin.Throughput;
import io.fabric8.kubernetes.api.model.Pod;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks pods what their nodes are. Any thread may use it. */
public final class Survey {
    private static final Logger LOG = LoggerFactory.getLogger(Survey.class);

    private final AdminClient admin;
    private final int port;

    public Survey(AdminClient admin, int port) {
        this.admin = admin;
        this.port = port;
    }

    /** One answer for each pod, in their order. */
    public List<Answer> ask(List<Pod> pods) {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<CompletableFuture<Answer>> answers = pods.stream()
                    .map(pod -> CompletableFuture.supplyAsync(() -> ask(pod), threads))
                    .toList();
            return answers.stream().map(CompletableFuture::join).toList();
        }
    }

    private Answer ask(Pod pod) {
        return address(pod)
                .map(address -> ask(pod, new InetSocketAddress(InetAddress.ofLiteral(address), port)))
                .orElseGet(Answer.Silent::new);
    }

    private Answer ask(Pod pod, InetSocketAddress address) {
        try {
            NodeInfo node = admin.node(address);
            // A pod's status can lag behind its address being reused. An empty node there would pass for a wiped
            // volume.
            if (!pod.getMetadata().getUid().equals(node.instance())) {
                return new Answer.Silent();
            }
            if (node.state() == NodeInfo.State.EMPTY) {
                return new Answer.Empty(address, node.hostId());
            }
            UUID clusterId = node.clusterId();
            if (clusterId == null) {
                return new Answer.Silent();
            }
            Ring ring = ring(address, clusterId);
            Throughput limit = ring == null || ring.move() == null ? null : throughput(address);
            return new Answer.Enrolled(
                    address, node.hostId(), clusterId, node.state(), ring, limit, node.credentials());
        } catch (AdminException e) {
            LOG.debug("Pod {} is silent: {}", pod.getMetadata().getName(), e.getMessage());
            return new Answer.Silent();
        }
    }

    private @Nullable Ring ring(InetSocketAddress address, UUID clusterId) throws AdminException {
        try {
            Ring ring = admin.ring(address);
            return ring.clusterId().equals(clusterId) ? ring : null;
        } catch (AdminException.Refused notYet) {
            return null;
        }
    }

    private @Nullable Throughput throughput(InetSocketAddress address) throws AdminException {
        try {
            return admin.throughput(address);
        } catch (AdminException.Refused notNow) {
            return null;
        }
    }

    private static Optional<String> address(Pod pod) {
        return pod.isMarkedForDeletion() || !"Running".equals(pod.getStatus().getPhase())
                ? Optional.empty()
                : Optional.ofNullable(pod.getStatus().getPodIP());
    }
}
