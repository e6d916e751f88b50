package dev.ringfort.server.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.admin.BackupInfo;
import dev.ringfort.cluster.identity.ClusterId;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Backups of one member and one table, whose files are made up. */
class ArchiveTest {
    private static final HostId MEMBER = new HostId(new UUID(1, 1));
    private static final HostId OTHER = new HostId(new UUID(2, 2));
    private static final TableId TABLE = new TableId(7);
    private static final Metadata ALONE = Metadata.first(new ClusterId(new UUID(3, 3)), "test", member(MEMBER))
            .withSchema(Schema.EMPTY.with(
                    Keyspace.empty("app", new Replication.Simple(2)).with(new Table(TABLE, "app", "t"))));

    @TempDir
    Path folder;

    private Bucket bucket;
    private Archive archive;
    private long seconds;

    @BeforeEach
    void open() {
        bucket = new FolderBucket(folder);
        archive = new Archive(bucket, "here");
    }

    @Test
    void aFileGoesWithTheLastBackupThatListsIt() {
        Heading first = begin(archive, "first");
        StoredFile shared = file(first, 1);
        StoredFile own = file(first, 2);
        complete(archive, "first", first, List.of(shared, own));
        complete(archive, "second", begin(archive, "second"), List.of(shared));

        delete(archive, "first");
        assertThat(bucket.list("files/").keySet()).containsExactlyElementsOf(shared.keys());
        assertThat(archive.verify("second").files()).containsExactly(shared);

        delete(archive, "second");
        assertThat(bucket.list("")).isEmpty();
    }

    /** One side runs whole before each call that the other makes to the storage. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void deletingItsBaseAtAnyMomentLeavesARunningBackupWhole(boolean deletionInterrupts) {
        for (int moment = 0; ; moment++) {
            bucket = new FolderBucket(folder.resolve("" + moment));
            archive = new Archive(bucket, "here");
            Heading base = begin(archive, "base");
            complete(archive, "base", base, List.of(file(base, 1)));
            Consumer<Archive> deletion = each -> delete(each, "base");
            Consumer<Archive> backup = each -> {
                Heading next = begin(each, "next");
                List<StoredFile> files = new ArrayList<>(
                        each.uploader("next", next, MEMBER).claimEarlier(ALONE).values());
                files.add(file(next, 2));
                complete(each, "next", next, files);
            };
            var calls = new AtomicInteger(moment);
            var interrupted = new Archive(
                    before(() -> {
                        if (calls.getAndDecrement() == 0) {
                            (deletionInterrupts ? deletion : backup).accept(archive);
                        }
                    }),
                    "here");
            (deletionInterrupts ? backup : deletion).accept(interrupted);

            if (calls.get() >= 0) {
                assertThat(moment).isGreaterThan(8);
                return;
            }
            assertThat(archive.list()).extracting(BackupInfo::name).containsExactly("next");
            assertThat(archive.verify("next").files()).isNotEmpty();
        }
    }

    @Test
    void aManifestThatCannotBeReadKeepsEveryFileUntilItIsDeleted() {
        Heading first = begin(archive, "first");
        complete(archive, "first", first, List.of(file(first, 1)));
        bucket.put("backups/first/manifest", Bytes.utf8("x".repeat(100)));

        assertThat(archive.list()).extracting(BackupInfo::state).containsExactly(BackupInfo.State.DAMAGED);
        assertThatThrownBy(() -> delete(archive, "other")).hasMessageContaining("backup first is damaged");
        assertThat(bucket.list("files/")).hasSize(1);
        delete(archive, "first");
        assertThat(bucket.list("")).isEmpty();
    }

    @Test
    void anotherBackupOfTheSameNameIsNotDeleted() {
        complete(archive, "first", begin(archive, "first"), List.of());
        archive.delete("first", new UUID(9, 9));
        bucket.delete("backups/first/begun");
        archive.delete("first", new UUID(9, 9));
        assertThat(archive.list()).extracting(BackupInfo::state).containsExactly(BackupInfo.State.COMPLETE);
    }

    @Test
    void aFileThatIsMissingOrKnownToBeDamagedIsNotBuiltOn() {
        Heading first = begin(archive, "first");
        List<StoredFile> files = List.of(file(first, 1), file(first, 2), file(first, 3));
        complete(archive, "first", first, files);
        bucket.put(files.get(0).keys().getFirst(), Bytes.utf8("file X"));
        assertThatThrownBy(() -> archive.verify("first"))
                .hasMessageContainingAll("backup first is damaged", "checksum");
        bucket.delete(files.get(1).keys().getFirst());
        assertThatThrownBy(() -> archive.verify("first")).hasMessageContainingAll("backup first is damaged", "missing");

        assertThat(archive.uploader("next", begin(archive, "next"), MEMBER)
                        .claimEarlier(ALONE)
                        .values())
                .containsExactly(files.get(2));
    }

    @Test
    void partsMustBeOfEveryMemberAndWithoutAPurgeInBetween() {
        Metadata both = ALONE.with(member(OTHER));
        Heading heading = begin(archive, "both");
        archive.uploader("both", heading, MEMBER).finish(both, contribution(MEMBER, 0, 10, List.of()));
        assertThatThrownBy(() -> archive.finish("both"))
                .hasMessageContainingAll("backup both is incomplete", OTHER.toString());
        assertThatThrownBy(() -> archive.manifest("both")).hasMessageContaining("backup both is incomplete");

        archive.uploader("both", heading, OTHER).finish(both, contribution(OTHER, 60, 40, List.of()));
        assertThatThrownBy(() -> archive.finish("both")).hasMessageContaining("deleted rows could come back");

        archive.uploader("both", heading, OTHER).finish(both, contribution(OTHER, 60, 10, List.of()));
        assertThat(archive.finish("both").members()).hasSize(2);
    }

    private Bucket before(Runnable everyCall) {
        return (Bucket) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Bucket.class}, (_, method, arguments) -> {
                    everyCall.run();
                    return method.invoke(bucket, arguments);
                });
    }

    private Heading begin(Archive in, String name) {
        var heading = new Heading(UUID.randomUUID(), ALONE.cluster(), Instant.ofEpochSecond(seconds++));
        var _ = in.begin(name, heading);
        return heading;
    }

    private StoredFile file(Heading owner, int number) {
        Bytes content = Bytes.utf8("file " + number);
        var file = new StoredFile(
                owner.id(),
                "f-" + number,
                number,
                content.length(),
                1,
                Bytes.wrap(StoredFile.digest("SHA-256").digest(content.toArray())));
        bucket.put(file.keys().getFirst(), content);
        return file;
    }

    private static void complete(Archive in, String name, Heading heading, List<StoredFile> files) {
        in.uploader(name, heading, MEMBER).finish(ALONE, contribution(MEMBER, 0, 0, files));
        var _ = in.finish(name);
    }

    private static Contribution contribution(HostId member, long second, long horizon, List<StoredFile> files) {
        return new Contribution(
                member,
                UUID.randomUUID(),
                Instant.ofEpochSecond(second),
                List.of(new Share(TABLE, TokenSet.ALL, horizon, files, List.of())));
    }

    private static Member member(HostId id) {
        return new Member(
                id,
                new Location("dc", "rack"),
                Member.State.NORMAL,
                List.of(new Token(id.value().getLeastSignificantBits())));
    }

    private static void delete(Archive from, String name) {
        from.delete(name, null);
        from.sweep();
    }
}
