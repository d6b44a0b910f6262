//! SMS, through SNS.

mod adapter;
mod length;
mod notice;
mod number;
mod question;
mod replies;

use askback_core::delivery::SendError;
use askback_core::people::PhoneNumber;
use aws_config::SdkConfig;
use aws_sdk_sns::Client;
use aws_sdk_sns::types::MessageAttributeValue;

pub(crate) use self::adapter::Sms;
pub use self::number::parse_number;
pub use self::question::question_text;

#[derive(Clone, Debug)]
pub struct Texter {
    client: Client,
    origination: Option<PhoneNumber>,
}

impl Texter {
    pub fn new(aws: &SdkConfig, origination: Option<PhoneNumber>) -> Self {
        Self { client: Client::new(aws), origination }
    }

    /// Without a number of our own, texts come from a sender that cannot be answered.
    pub fn receives(&self) -> bool {
        self.origination.is_some()
    }

    pub async fn send(&self, to: &PhoneNumber, text: &str) -> Result<(), SendError> {
        let string = |value: String| {
            MessageAttributeValue::builder()
                .data_type("String")
                .string_value(value)
                .build()
                .expect("it has a type")
        };
        let mut request = (self.client.publish().phone_number(to.to_string()))
            .message(length::cheapest(text))
            .message_attributes("AWS.SNS.SMS.SMSType", string("Transactional".into()));
        if let Some(number) = &self.origination {
            request = request
                .message_attributes("AWS.MM.SMS.OriginationNumber", string(number.to_string()));
        }
        Box::pin(request.send()).await.map(drop).map_err(|error| crate::aws::explain("SNS", &error))
    }
}
