//! Reads a column of texts as places in its dictionary.
//!
//! The crate hands out each text with a reference count of its own, which costs more than all the counting. So it is
//! shown the same pages as a column of integers, whose dictionary is 0, 1, 2 and so on.

use parquet::basic::{Encoding, Repetition, Type as Physical};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::Int32Type;
use parquet::errors::{ParquetError, Result};
use parquet::schema::types::{ColumnDescriptor, Type};
use std::sync::Arc;

type Dictionary = Vec<Vec<u8>>;

/// `None` if the column has no dictionary. The reader fails at a page for which the writer gave the dictionary up.
pub fn open(
    column: &ColumnDescriptor,
    mut pages: Box<dyn PageReader>,
) -> Result<Option<(ColumnReaderImpl<Int32Type>, Dictionary)>> {
    let Some(Page::DictionaryPage { buf, num_values, encoding, is_sorted }) = pages.get_next_page()? else {
        return Ok(None);
    };
    let mut rest = &buf[..];
    let next = |_| {
        let (length, after) = rest.split_first_chunk()?;
        let (text, after) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        rest = after;
        Some(text.to_vec())
    };
    let Some(texts) = (0..num_values).map(next).collect() else { return Ok(None) };

    let buf = (0..num_values).flat_map(u32::to_le_bytes).collect::<Vec<u8>>().into();
    let dictionary = Some(Page::DictionaryPage { buf, num_values, encoding, is_sorted });
    let integer =
        Type::primitive_type_builder("index", Physical::INT32).with_repetition(Repetition::OPTIONAL).build()?;
    let column =
        ColumnDescriptor::new(integer.into(), column.max_def_level(), column.max_rep_level(), column.path().clone());
    Ok(Some((ColumnReaderImpl::new(Arc::new(column), Box::new(IndexPages { dictionary, pages })), texts)))
}

struct IndexPages {
    dictionary: Option<Page>,
    pages: Box<dyn PageReader>,
}

impl PageReader for IndexPages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        if self.dictionary.is_some() {
            return Ok(self.dictionary.take());
        }
        let is_of_indices = |page: &Page| {
            page.is_data_page() && matches!(page.encoding(), Encoding::RLE_DICTIONARY | Encoding::PLAIN_DICTIONARY)
        };
        match self.pages.get_next_page()? {
            Some(page) if !is_of_indices(&page) => Err(ParquetError::General("the dictionary ends".into())),
            page => Ok(page),
        }
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.pages.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.pages.skip_next_page()
    }

    fn at_record_boundary(&mut self) -> Result<bool> {
        self.pages.at_record_boundary()
    }
}

impl Iterator for IndexPages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Result<Page>> {
        self.get_next_page().transpose()
    }
}
