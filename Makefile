LINT_VERSION := v2.16.0
# Set GOLANGCI_LINT to use a golangci-lint that is installed already.
GOLANGCI_LINT ?= bin/$(LINT_VERSION)/golangci-lint

VERSION ?= $(shell git describe --tags --always --dirty)

.PHONY: build test lint bench release fixtures

build:
	CGO_ENABLED=0 go build -o garner ./cmd/garner

test: lint
	go vet ./...
	scripts/check-types.sh
	scripts/test.sh ./...

lint: $(filter bin/%,$(GOLANGCI_LINT))
	$(GOLANGCI_LINT) run --allow-parallel-runners ./...

bin/$(LINT_VERSION)/golangci-lint:
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

# PARTS may name some of the parts that bench/run.sh lists.
bench:
	bench/run.sh $(PARTS)

# Writes archives and SHA256SUMS into dist. PLATFORMS may name some, as in PLATFORMS="linux/amd64 darwin/arm64".
release:
	go run ./internal/release -version "$(VERSION)" $(PLATFORMS)

# Writes the warehouses in testdata/formats anew; see its README. MYSQL_PATH is where MySQL's own programs are.
fixtures:
	go test ./internal/cli -run '^TestStoredFormats$$' -count 1 -write-fixtures
	$(if $(MYSQL_PATH),PATH="$(MYSQL_PATH):$$PATH" go test ./internal/cli -run '^TestStoredFormats$$/mysql' -count 1 -write-fixtures)
