package dev.ringfort.operator.cluster;

import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.Enrollment;
import dev.ringfort.admin.ManagedGroup;
import dev.ringfort.admin.ManagedRole;
import dev.ringfort.admin.Throughput;
import dev.ringfort.operator.ledger.Ledger;
import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reason;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.UUID;

/** What the operator does next for a cluster. Each action is one write, and safe to repeat or to die after. */
sealed interface Step {

    /** There is nothing to do until these findings change. */
    record Wait(List<Finding> findings) implements Step {}

    record Settled() implements Step {}

    sealed interface Action extends Step {
        /** What it does, in words that follow "could not". */
        String describe();

        /** What it means when a node says that the action does not fit the state of the ring. */
        default Reason onConflict() {
            return Reason.RECONCILE_FAILED;
        }

        default Finding failure(Exception error) {
            Reason reason = switch (error) {
                case AdminException.Refused e when e.status() == HTTP_CONFLICT -> onConflict();
                case AdminException.Refused e when e.status() == HTTP_UNAVAILABLE -> Reason.PROGRESSING;
                case AdminException.Unanswered _ -> Reason.MEMBER_UNREACHABLE;
                // What was observed has changed since, and the next look will show how.
                case KubernetesClientException e when e.getCode() == HTTP_CONFLICT -> Reason.PROGRESSING;
                default -> Reason.RECONCILE_FAILED;
            };
            return Finding.failure(reason, describe(), error);
        }
    }

    /** Writes the ledger. */
    record Remember(Ledger ledger) implements Action {
        @Override
        public String describe() {
            return "write the cluster's Secret";
        }
    }

    /** Deletes the ledger, and with it the cluster's identity. */
    record Forget() implements Action {
        @Override
        public String describe() {
            return "delete the cluster's Secret";
        }
    }

    /** Writes a Secret with certificates or a login. */
    record Store(Secret secret) implements Action {
        @Override
        public String describe() {
            return "write Secret " + secret.getMetadata().getName();
        }

        @Override
        public String toString() {
            return describe();
        }
    }

    record SetRole(InetSocketAddress through, ManagedRole.Wanted role) implements Action {
        @Override
        public String describe() {
            return "give role " + role.role().name() + " its password";
        }
    }

    record DropRole(InetSocketAddress through, String role, String managedBy) implements Action {
        @Override
        public String describe() {
            return "drop role " + role + ", whose resource is gone";
        }
    }

    /** Makes the managed workload groups exactly these. */
    record SetGroups(InetSocketAddress through, ManagedGroup.All all) implements Action {
        @Override
        public String describe() {
            return "set the workload groups to "
                    + all.groups().stream().map(ManagedGroup::name).toList();
        }
    }

    /** Adds or removes the finalizer that holds a deleted Cluster until its volumes are deleted too. */
    record Hold(boolean held) implements Action {
        @Override
        public String describe() {
            return (held ? "add" : "remove") + " the Cluster's finalizer";
        }
    }

    record Enroll(String pod, InetSocketAddress address, Enrollment enrollment) implements Action {
        @Override
        public String describe() {
            String verb = switch (enrollment.mode()) {
                case FOUND -> "found the cluster";
                case JOIN ->
                    enrollment.replaces() == null ? "join the cluster" : "replace member " + enrollment.replaces();
            };
            return "tell pod %s to %s in rack %s".formatted(pod, verb, enrollment.rack());
        }
    }

    /**
     * Asks a node to hand its data over and leave.
     *
     * @param onConflict how it is reported if the node finds that unsafe
     */
    record Decommission(String pod, InetSocketAddress address, UUID hostId, Reason onConflict) implements Action {
        @Override
        public String describe() {
            return "decommission pod " + pod;
        }
    }

    /** Takes a decommission back. If it is too late for that, the member leaves and a new one joins. */
    record Stay(String pod, InetSocketAddress through, UUID hostId) implements Action {
        @Override
        public String describe() {
            return "take back the decommission of pod " + pod;
        }

        @Override
        public Reason onConflict() {
            return Reason.NODE_LEAVING;
        }
    }

    /**
     * Declares members gone for good. A node refuses while it still hears from one.
     *
     * @param lastCopiesToo whether the user has accepted the loss of rows that no other member has
     */
    record ShutOut(InetSocketAddress through, List<UUID> hostIds, boolean lastCopiesToo) implements Action {
        @Override
        public String describe() {
            return "remove the lost members " + hostIds;
        }

        @Override
        public Reason onConflict() {
            return lastCopiesToo ? Reason.PROGRESSING : Reason.MEMBER_LOST;
        }
    }

    /** Forms a new quorum for the metadata. A node refuses while the old one answers. */
    record Recover(InetSocketAddress through) implements Action {
        @Override
        public String describe() {
            return "recover the metadata without its lost voters";
        }

        @Override
        public Reason onConflict() {
            return Reason.PROGRESSING;
        }
    }

    /** Sets a running node's limit for streaming, which holds until it next starts. */
    record Throttle(String pod, InetSocketAddress address, Throughput limit) implements Action {
        @Override
        public String describe() {
            return "give pod " + pod + " the new streamThroughput";
        }
    }

    /** Creates an object, or brings it to this manifest. */
    record Apply(HasMetadata manifest) implements Action {
        @Override
        public String describe() {
            return "apply " + manifest.getKind() + " " + manifest.getMetadata().getName();
        }
    }

    /** Changes the number of pods, and nothing else. */
    record Scale(Workload workload, int replicas) implements Action {
        @Override
        public String describe() {
            return "scale datacenter " + workload.datacenter() + " to " + replicas;
        }
    }

    /** Deletes a StatefulSet but not its pods, so that it is made again: its template for claims cannot be changed. */
    record Recreate(Workload workload) implements Action {
        @Override
        public String describe() {
            return "replace the StatefulSet of datacenter " + workload.datacenter() + ", leaving its pods running";
        }
    }

    /** Deletes a pod, which its StatefulSet then makes again. */
    record Restart(String pod, String uid, Cause cause) implements Action {
        enum Cause {
            NEW_SETTINGS,
            CLAIM_DELETED
        }

        @Override
        public String describe() {
            return switch (cause) {
                case NEW_SETTINGS -> "restart pod " + pod + " with the new settings";
                case CLAIM_DELETED -> "restart pod " + pod + " on a new volume";
            };
        }
    }

    /** Deletes a pod that no StatefulSet will make again. */
    record Stop(String pod, String uid) implements Action {
        @Override
        public String describe() {
            return "delete pod " + pod;
        }
    }

    record Resize(String claim, String uid, Quantity size) implements Action {
        @Override
        public String describe() {
            return "grow claim " + claim + " to " + size;
        }

        @Override
        public Finding failure(Exception error) {
            return error instanceof KubernetesClientException e && e.getCode() == HTTP_FORBIDDEN
                    ? Finding.failure(
                            Reason.STORAGE_CHANGE_REFUSED,
                            describe() + " (allow expansion in its StorageClass, or set the size back)",
                            error)
                    : Action.super.failure(error);
        }
    }

    /** Deletes a claim. Kubernetes keeps it until its pod is gone. */
    record Discard(String claim, String uid) implements Action {
        @Override
        public String describe() {
            return "delete claim " + claim;
        }
    }

    /** Deletes an object that is no longer wanted, such as one of a datacenter that has no member. */
    record Remove(HasMetadata object) implements Action {
        @Override
        public String describe() {
            return "delete " + object.getKind() + " " + object.getMetadata().getName();
        }
    }
}
