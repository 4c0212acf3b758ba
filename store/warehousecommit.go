package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/assay/assay/internal/driver"
	"github.com/assay/assay/internal/durable"
)

// commit notes the transaction's key on the disk first, since a
// transaction may outlive the process that began it.
func (s *warehouseSession) commit(ctx context.Context, held *transaction) error {
	ctx, stop := context.WithTimeout(ctx, writeTimeout)
	defer stop()
	key := rand.Text()
	if stager, limited := s.conn.(driver.Stager); limited && held.bytes > s.sql.StatementBytes {
		drop, err := stager.Stage(ctx, key, held.inserts)
		defer drop()
		if err != nil {
			return err
		}
	}
	_ = durable.WriteFile(s.commitFile, []byte(key)) // A full disk must not keep results from the store.
	if err := s.conn.Transact(ctx, key, slices.Concat(held.others, held.inserts)); err != nil {
		return err
	}
	_ = os.Remove(s.commitFile)
	return nil
}

// awaitEarlierCommit keeps rows that are still on their way from being found absent and sent again.
func (s *warehouseSession) awaitEarlierCommit(ctx context.Context) error {
	key, err := os.ReadFile(s.commitFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	ctx, stop := context.WithTimeout(ctx, writeTimeout)
	defer stop()
	if err := s.conn.Await(ctx, string(key)); err != nil {
		return fmt.Errorf("waiting for an earlier write to end: %w", err)
	}
	_ = os.Remove(s.commitFile)
	return nil
}
