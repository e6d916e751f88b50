# A tag such as v0.1.0 pushes the images and drafts a release. docs/installing.md lists the settings that it needs.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  release:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: write
    defaults:
      run:
        shell: bash
    env:
      IMAGE_PREFIX: ${{ vars.IMAGE_PREFIX }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "25"
      - uses: azure/setup-helm@v4
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3
      - name: Check the settings, and that the tag, the build and the chart have one version
        run: |
          version=${GITHUB_REF_NAME#v}
          refuse() { echo "::error::$1" && exit 1; }
          [[ $IMAGE_PREFIX == */* ]] || refuse "Set the variable IMAGE_PREFIX to REGISTRY/OWNER"
          grep -qxF "  <version>$version</version>" pom.xml || refuse "pom.xml is not at $version"
          grep -qxF "version: $version" charts/ringfort-operator/Chart.yaml || refuse "The chart's version is not $version"
          grep -qxF "appVersion: \"$version\"" charts/ringfort-operator/Chart.yaml || refuse "The chart's appVersion is not $version"
          echo "VERSION=$version" >>"$GITHUB_ENV"
      - run: mvn -B --no-transfer-progress verify
      - name: Point the chart at the published images
        run: |
          sed -i "s|repository: ringfort/|repository: $IMAGE_PREFIX/|" charts/ringfort-operator/values.yaml
      - name: Build the archive and try it
        run: e2e/first-run archive
      - name: Gather the files
        run: |
          mkdir -p target/release && cd target/release
          cp "../../node/server/target/ringfort-$VERSION.tar.gz" .
          ../../release/manifest >ringfort-operator.yaml
          helm package ../../charts/ringfort-operator
          sha256sum ringfort-* >SHA256SUMS
      - name: Push the images
        env:
          REGISTRY_USER: ${{ vars.REGISTRY_USER }}
          REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
        run: |
          docker login "${IMAGE_PREFIX%%/*}" --username "$REGISTRY_USER" --password-stdin <<<"$REGISTRY_PASSWORD"
          for part in node operator; do
            docker buildx build --platform linux/amd64,linux/arm64 --push \
              --file "images/$part.Dockerfile" --tag "$IMAGE_PREFIX/$part:$VERSION" .
          done
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" target/release/* --draft --verify-tag --title "Ringfort $VERSION" --notes-file CHANGELOG.md
