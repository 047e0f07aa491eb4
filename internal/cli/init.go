package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/garner/garner/pipeline"
)

func (a *app) initCommand() *cobra.Command {
	var options loadOptions
	var path string
	cmd := &cobra.Command{
		Use:     "init SOURCE",
		Short:   "Write a commented garner.yaml that loads a file",
		Long:    "Read a file, or those of a pattern, and write a commented garner.yaml that loads it.\nAn existing file is never overwritten.",
		Example: "  garner init offers.xlsx\n  garner init 'inbox/*.csv' --table orders -c orders.yaml",
		Args:    arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			a.started = true
			if err := refuseEmpty(cmd, "config", "table", "key"); err != nil {
				return err
			}
			text, err := a.registry.Draft(cmd.Context(), pipeline.Draft{
				From:  pipeline.FileSource{Paths: args, Format: options.Format, ReadOptions: options.Read},
				Table: options.Into.Table, Key: options.Into.Key, Dir: filepath.Dir(path),
			})
			if err != nil {
				return err
			}
			if err := writeNew(path, text); err != nil {
				return err
			}
			a.say("wrote " + path + "; 'garner run' runs it")
			return nil
		},
	}
	a.configFlag(cmd, &path)
	cmd.Flags().StringVar(&options.Into.Table, "table", "", "the table's `NAME` (default: the file's)")
	cmd.Flags().StringSliceVar(&options.Into.Key, "key", nil, "the `COLUMNS` that identify a row (default: an id column, if it is unique)")
	options.addFileFlags(cmd, a.registry.Formats.Names())
	return cmd
}

func writeNew(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already, and stays as it is; name another file with -c", path)
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
