LINT_VERSION := v2.15.0
# Set GOLANGCI_LINT to use a golangci-lint that is installed already.
GOLANGCI_LINT ?= bin/$(LINT_VERSION)/golangci-lint

.PHONY: build test lint bench

build:
	CGO_ENABLED=0 go build -o garner ./cmd/garner

test: lint
	go vet ./...
	scripts/test.sh ./...

lint: $(filter bin/%,$(GOLANGCI_LINT))
	$(GOLANGCI_LINT) run --allow-parallel-runners ./...

bin/$(LINT_VERSION)/golangci-lint:
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

# PARTS may name some of the parts that bench/run.sh lists.
bench:
	bench/run.sh $(PARTS)
