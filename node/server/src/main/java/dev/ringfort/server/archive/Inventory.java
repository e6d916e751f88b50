package dev.ringfort.server.archive;

import dev.ringfort.admin.BackupInfo;
import dev.ringfort.admin.BackupRun;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The metadata and some members' files: one member's in a part, and every member's in the manifest that completes a backup. */
public record Inventory(Heading heading, Metadata metadata, List<Contribution> members) {
    /** The tables whose files are kept. A view is built again from its base. */
    public static List<Table> tablesOf(Schema schema) {
        return schema.stored().stream().filter(table -> !table.isView()).toList();
    }

    /** Refuses parts that do not make up one cluster at one moment. */
    static Inventory joining(String name, List<Inventory> parts) {
        if (parts.isEmpty()) {
            throw BackupException.because("backup %s is incomplete: no member's part is there", name);
        }
        // Views are left out of the comparison, since one may have finished building between two snapshots.
        Inventory newest = Collections.max(parts, Comparator.comparing(part -> part.metadata.epoch()));
        Metadata metadata = newest.metadata;
        List<Inventory> current = parts.stream()
                .filter(part -> part.metadata.cluster().equals(metadata.cluster())
                        && part.metadata.placementEpoch().equals(metadata.placementEpoch())
                        && tablesOf(part.metadata.schema()).equals(tablesOf(metadata.schema())))
                .toList();
        var whole = new Inventory(
                newest.heading,
                metadata,
                current.stream().flatMap(part -> part.members.stream()).toList());
        for (Member member : metadata.readMembers()) {
            if (whole.members.stream().noneMatch(part -> part.member().equals(member.id()))) {
                throw BackupException.because(
                        "backup %s is incomplete: it has no part of member %s from the same ring and schema as the others",
                        name, member.id());
            }
        }
        if (!whole.isOfOneMoment()) {
            throw BackupException.because(
                    "the parts of backup %s were taken too far apart: tombstones were purged in between, so deleted rows could come back",
                    name);
        }
        return whole;
    }

    public Stream<StoredFile> files() {
        return members.stream().flatMap(Contribution::files);
    }

    public List<Share> sharesOf(TableId table) {
        return members.stream()
                .flatMap(member -> member.shares().stream())
                .filter(share -> share.table().equals(table))
                .toList();
    }

    public BackupInfo info(String name, BackupInfo.State state) {
        return new BackupInfo(
                name,
                state,
                heading.id(),
                heading.cluster().value(),
                heading.begun().toString(),
                members.size(),
                files().mapToLong(StoredFile::bytes).sum(),
                files().filter(file -> file.owner().equals(heading.id()))
                        .mapToLong(StoredFile::bytes)
                        .sum());
    }

    void encode(Encoder out) {
        heading.encode(out);
        out.bytes(metadata.toBytes()).list(members, Contribution::encode);
    }

    static Inventory decode(Decoder in) {
        return new Inventory(
                Heading.decode(in), Metadata.fromBytes(in.bytes().detached()), in.list(Contribution::decode));
    }

    /** See {@link BackupRun#PINNED_WITHIN}. Replicas with the same horizon have the same tombstones, however far apart they were pinned. */
    private boolean isOfOneMoment() {
        var times = members.stream()
                .mapToLong(member -> member.pinnedAt().toEpochMilli())
                .summaryStatistics();
        return members.stream().map(Contribution::attempt).distinct().count() == 1
                || times.getMax() - times.getMin() <= BackupRun.PINNED_WITHIN.toMillis()
                || tablesOf(metadata.schema()).stream()
                        .map(table -> sharesOf(table.id()))
                        .allMatch(Inventory::havePurgedAlike);
    }

    private static boolean havePurgedAlike(List<Share> shares) {
        return shares.stream()
                .allMatch(one -> shares.stream()
                        .allMatch(other -> one.purgeHorizon() == other.purgeHorizon()
                                || one.tokens().within(other.tokens()).isEmpty()));
    }
}
