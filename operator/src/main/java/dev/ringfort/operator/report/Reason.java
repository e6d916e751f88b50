package dev.ringfort.operator.report;

import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import com.google.errorprone.annotations.FormatMethod;
import dev.ringfort.admin.AdminException;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** Why a resource is not ready, the most pressing first. Users match on the names, so they never change. */
public enum Reason {
    DATA_LOST(true),
    MEMBER_LOST(true),
    FOREIGN_VOLUME(true),
    RETIRED_VOLUME(true),
    UNKNOWN_MEMBER(true),
    SECRET_UNUSABLE(true),
    RECONCILE_FAILED(true),
    RESTORE_REFUSED(true),
    BACKUP_REFUSED(true),
    INVALID_SCHEDULE(true),
    SHRINK_REFUSED(true),
    DATACENTER_REMOVAL_REFUSED(true),
    DATACENTER_NOT_LOST(true),
    STORAGE_CHANGE_REFUSED(true),
    REPLICATION_CHANGE_REFUSED(true),
    MANAGED_ELSEWHERE(true),
    DATACENTER_LOST(true),
    UNKNOWN_DATACENTER(true),
    TOO_FEW_NODES(true),
    POD_FAILING(true),
    NODES_TOO_OLD(true),
    PAUSED(false),
    CLUSTER_NOT_FOUND(false),
    WAITING_FOR_CLUSTER(false),
    POD_PENDING(false),
    NODE_STARTING(false),
    NODE_JOINING(false),
    NODE_LEAVING(false),
    MEMBER_UNREACHABLE(false),
    DATA_MOVING(false),
    VOLUME_GROWING(false),
    RESTARTING(false),
    CERTIFICATE_RENEWING(false),
    RESTORING(false),
    UPLOADING(false),
    PROGRESSING(false);

    private final boolean needsUser;

    Reason(boolean needsUser) {
        this.needsUser = needsUser;
    }

    /** Why a resource's call to its cluster has failed, where the node's word for a conflict means the given reason. */
    public static Reason ofCall(Exception error, Reason onConflict) {
        return switch (error) {
            case AdminException.Refused e when e.status() == HTTP_CONFLICT -> onConflict;
            case AdminException.Refused e when e.status() == HTTP_UNAVAILABLE -> WAITING_FOR_CLUSTER;
            case AdminException.Unanswered _ -> WAITING_FOR_CLUSTER;
            case KubernetesClientException e when e.getCode() == HTTP_CONFLICT -> PROGRESSING;
            default -> RECONCILE_FAILED;
        };
    }

    /** Whether someone must act, as opposed to wait. */
    public boolean needsUser() {
        return needsUser;
    }

    /** Whether it may pass by itself at any moment. */
    boolean passing() {
        return !needsUser && this != PAUSED;
    }

    /** The name as conditions and events spell it: {@code DataLost}. */
    public String word() {
        return Arrays.stream(name().split("_"))
                .map(part -> part.charAt(0) + part.substring(1).toLowerCase(Locale.ROOT))
                .collect(Collectors.joining());
    }

    @FormatMethod
    public Finding because(String format, Object... arguments) {
        return new Finding(this, format.formatted(arguments));
    }
}
