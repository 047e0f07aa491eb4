LINT_VERSION := v2.15.0
# Set LINT to use a golangci-lint that is installed already.
LINT ?= bin/$(LINT_VERSION)/golangci-lint

.PHONY: build test lint

build:
	CGO_ENABLED=0 go build -o garner ./cmd/garner

test: lint
	go vet ./...
	scripts/test.sh ./...

lint: $(filter bin/%,$(LINT))
	$(LINT) run --allow-parallel-runners ./...

bin/$(LINT_VERSION)/golangci-lint:
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
